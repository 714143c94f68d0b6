// Sorts random keys on the GPU with three quicksorts. The first two launch kernels from the device,
// which needs -rdc=true. To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -rdc=true main.cu -o main
//   ./main [n]
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "../common/compare.hpp"
#include "../common/inputs.hpp"
#include "../common/program.hpp"
#include "../common/timer.hpp"
#include "steps/1_plain_recursive.cuh"
#include "steps/2_device_levels.cuh"
#include "steps/3_host_levels.cuh"

using Key = std::uint32_t;

// Copies a step's status and keys back, and checks both. The copy waits for the kernel that the
// host launched, and that kernel has not ended until every kernel that it launched has.
bool check(const char* step, const Key* keys, const Status* status,
           const std::vector<Key>& expected) {
  Status host_status = Status::sorted;
  std::vector<Key> host_keys(expected.size());
  CUDA_CHECK(cudaMemcpy(&host_status, status, sizeof(Status), cudaMemcpyDeviceToHost));
  CUDA_CHECK(
      cudaMemcpy(host_keys.data(), keys, host_keys.size() * sizeof(Key), cudaMemcpyDeviceToHost));
  if (host_status != Status::sorted) {
    std::printf("%s %s\n", step, describe(host_status));
    return false;
  }
  if (lab::matches(host_keys, expected)) return true;
  std::printf("%s is wrong\n", step);
  return false;
}

int main(int argc, char** argv) try {
  const unsigned n = lab::size_argument(argc, argv, 10'000, 1 << 20);
  const std::size_t bytes = n * sizeof(Key);

  // Make the input, and let the standard library sort a copy of it for reference.
  // excerpt: input
  std::vector<Key> input(n);
  for (unsigned i = 0; i < n; ++i) input[i] = static_cast<Key>(lab::random_bits(1, i));
  std::vector<Key> expected = input;
  std::sort(expected.begin(), expected.end());
  // end excerpt

  // Allocate the keys, the status, and what the second and third steps work with. The owners call
  // cudaFree when main returns.
  // excerpt: allocate
  const auto keys = lab::device_array<Key>(n);
  const auto status = lab::device_array<Status>(1);
  CUDA_CHECK(cudaMemset(status.get(), 0, sizeof(Status)));  // Status::sorted
  // end excerpt
  const auto spare = lab::device_array<Key>(n);
  const auto even = lab::device_array<levels::Range>(levels::max_ranges(n));
  const auto odd = lab::device_array<levels::Range>(levels::max_ranges(n));
  const auto counts = lab::device_array<unsigned>(levels::limit + 1);
  const levels::Work<Key> work{keys.get(), spare.get(), {even.get(), odd.get()}, counts.get()};

  // Each step sorts in place, so each starts from a fresh copy of the input.
  // excerpt: launch
  CUDA_CHECK(cudaMemcpy(keys.get(), input.data(), bytes, cudaMemcpyHostToDevice));
  quicksort_kernel<<<1, 1>>>(keys.get(), n, /*depth=*/0, status.get());
  CUDA_CHECK(cudaGetLastError());
  if (!check("plain-recursive", keys.get(), status.get(), expected)) return 1;
  // end excerpt

  CUDA_CHECK(cudaMemcpy(keys.get(), input.data(), bytes, cudaMemcpyHostToDevice));
  sort_device_levels(work, n, status.get());
  if (!check("device-levels", keys.get(), status.get(), expected)) return 1;

  CUDA_CHECK(cudaMemcpy(keys.get(), input.data(), bytes, cudaMemcpyHostToDevice));
  sort_host_levels(work, n, status.get());
  if (!check("host-levels", keys.get(), status.get(), expected)) return 1;

  std::printf("Sorted %u keys, and all three steps are right.\n", n);
  std::printf("The smallest is %u, the median %u and the largest %u.\n", lab::fetch(keys.get()),
              lab::fetch(keys.get() + n / 2), lab::fetch(keys.get() + n - 1));

  // Time a second run of each. The first also paid for loading the kernels.
  CUDA_CHECK(cudaMemcpy(keys.get(), input.data(), bytes, cudaMemcpyHostToDevice));
  const lab::Timer recursive;
  sort_plain_recursive(keys.get(), n, status.get());
  std::printf("  plain-recursive  %8.3f ms\n", recursive.elapsed_ms());

  CUDA_CHECK(cudaMemcpy(keys.get(), input.data(), bytes, cudaMemcpyHostToDevice));
  const lab::Timer on_device;
  sort_device_levels(work, n, status.get());
  std::printf("  device-levels    %8.3f ms\n", on_device.elapsed_ms());

  CUDA_CHECK(cudaMemcpy(keys.get(), input.data(), bytes, cudaMemcpyHostToDevice));
  const lab::Timer on_host;
  sort_host_levels(work, n, status.get());
  std::printf("  host-levels      %8.3f ms\n", on_host.elapsed_ms());
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
