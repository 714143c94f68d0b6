// The steps that launch nothing from the device, as a program for compute-sanitizer to watch.
// --only-tuned leaves out `host-levels`.
#include <algorithm>
#include <string_view>

#include "common/compare.hpp"
#include "common/program.hpp"
#include "steps/3_host_levels.cuh"
#include "steps/6_iterative.cuh"
#include "steps/7_multi_pivot.cuh"

namespace {

template <class Key>
void by_levels(Key* keys, unsigned n, void* scratch, std::size_t /*bytes*/, Status* status,
               Pivots /*pivots*/) {
  const std::size_t ranges = levels::max_ranges(n);
  const auto lists = lab::device_array<levels::Range>(2 * ranges);
  const auto counts = lab::device_array<unsigned>(levels::limit + 1);
  sort_host_levels<Key>(
      {keys, static_cast<Key*>(scratch), {lists.get(), lists.get() + ranges}, counts.get()}, n,
      status);
}

// `mask` picks the bits that the random keys keep.
template <class Key>
bool sorts(unsigned n, Key mask, bool only_tuned) {
  std::vector<Key> input(n);
  for (unsigned i = 0; i < n; ++i) input[i] = lab::random_bits(1, i) & mask;
  std::vector<Key> expected = input;
  std::sort(expected.begin(), expected.end());
  for (const auto sort : {by_levels<Key>, sort_iterative<Key>, sort_multi_pivot<Key>}) {
    if (only_tuned && sort == by_levels<Key>) continue;
    const auto keys = lab::device_array<Key>(n);
    const auto scratch = lab::device_array<char>(scratch_bytes_for<Key>(n));
    const auto status = lab::device_array<Status>(1);
    CUDA_CHECK(cudaMemcpy(keys.get(), input.data(), n * sizeof(Key), cudaMemcpyHostToDevice));
    sort(keys.get(), n, scratch.get(), scratch_bytes_for<Key>(n), status.get(), Pivots::sampled);
    std::vector<Key> sorted(n);
    CUDA_CHECK(cudaMemcpy(sorted.data(), keys.get(), n * sizeof(Key), cudaMemcpyDeviceToHost));
    if (!lab::matches(sorted, expected)) return false;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) try {
  const bool only_tuned = argc > 1 && argv[1] == std::string_view("--only-tuned");
  // On most GPUs, multi-pivot takes the first size as a short array, and partitions the second.
  const bool right = sorts(10'007, ~std::uint32_t{0}, only_tuned) &&
                     sorts(200'003, ~std::uint64_t{0}, only_tuned) &&
                     sorts(200'003, std::uint32_t{15}, only_tuned);
  return right ? 0 : 1;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
