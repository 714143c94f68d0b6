#include <array>

#include "tools/harness/exercise_values.hpp"

unsigned* histogram(const unsigned char* bytes, std::size_t n);

lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

lab::Verdict lab::check_answer(Attempt& attempt) {
  unsigned char* bytes = nullptr;
  CUDA_CHECK(cudaMallocManaged(&bytes, std::max<std::size_t>(attempt.n, 1)));
  const DevicePtr<unsigned char> owner(bytes);
  // At these sizes most bytes are equal, which overflows a narrow counter.
  const bool is_skewed = attempt.n == 1024 || attempt.is_large;
  const auto byte_at = [&](std::size_t i) {
    return std::min(attempt.number(i, is_skewed ? 1024 : 256), 255);
  };
  std::array<unsigned, 256> expected{};
  for (std::size_t i = 0; i < attempt.n; ++i) ++expected[bytes[i] = byte_at(i)];

  unsigned* counts = nullptr;
  std::array<unsigned, 256> seen{};
  attempt.run([&] {
    counts = histogram(bytes, attempt.n);
    for (std::size_t i = 0; counts != nullptr && i < seen.size(); ++i) {
      seen[i] = counts[i];  // before any wait of ours
    }
  });
  if (counts == nullptr) return wrong("expected 256 counts, got a null pointer");
  cudaPointerAttributes attributes{};
  CUDA_CHECK(cudaPointerGetAttributes(&attributes, counts));
  if (attributes.type != cudaMemoryTypeManaged) {
    return wrong("expected counts in managed memory, from cudaMallocManaged");
  }
  CUDA_CHECK(cudaFree(counts));
  return where(compare(seen.data(), seen.size(), [&](std::size_t i) { return expected[i]; }),
               text("bytes = ", listed(0, attempt.n, byte_at)));
}
