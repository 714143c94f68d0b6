#include "support/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <vector>

namespace emulator {

Hash hash_of(std::span<const std::byte> bytes, Workers& workers) {
  constexpr std::size_t piece = 1 << 20;
  std::vector<XXH128_hash_t> pieces(bytes.size() / piece + 1);
  workers.run(pieces.size(), [&](unsigned index, unsigned /*worker*/) {
    const auto rest = bytes.subspan(index * piece);
    pieces[index] = XXH3_128bits(rest.data(), std::min(rest.size(), piece));
  });
  const XXH128_hash_t whole = XXH3_128bits(pieces.data(), std::span(pieces).size_bytes());
  return {whole.low64, whole.high64};
}

}  // namespace emulator
