#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "support/bits.hpp"

namespace emulator {

// Pages that are mapped twice, for pinned and managed memory. Allocations share large mappings,
// since Linux limits how many a process has.
class HostArena {
 public:
  // The unused addresses on each side of a piece. It is a whole number of pages on any host.
  static constexpr std::uint64_t margin = 64 << 10;

  // A piece of this size has a mapping to itself.
  static constexpr std::uint64_t large_bytes = 64 << 20;

  struct Piece {
    std::byte* programs_view;
    std::byte* emulators_view;
    std::shared_ptr<const int> file;  // if one is behind a large piece; open while it is needed
  };
  std::optional<Piece> take(std::uint64_t bytes);
  static void give_back(const Piece& piece, std::uint64_t bytes);
  // Those of a large piece's bytes that lie in pages which nothing has read or written.
  static std::vector<Range> untouched_in(const Piece& piece, Range bytes);

 private:
  Piece next_{};
  std::uint64_t room_ = 0;
  unsigned guarded_pieces_ = 0;
};

}  // namespace emulator
