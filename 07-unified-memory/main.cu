// Sorts random keys on the GPU in four ways: twice with explicit copies, and twice in managed
// memory, which needs none. To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native main.cu -o main
//   ./main [n]
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "../common/check.hpp"
#include "../common/compare.hpp"
#include "../common/grid.hpp"
#include "../common/inputs.hpp"
#include "../common/program.hpp"
#include "../common/scratch.hpp"
#include "../common/thread.cuh"
#include "../common/timer.hpp"
#include "steps/1_explicit.cuh"
#include "steps/2_pinned.cuh"
#include "steps/3_on_demand.cuh"
#include "steps/4_prefetch.cuh"

using Key = std::int64_t;

__global__ void flip_bits(Key* keys, std::size_t n) {
  const std::size_t i = lab::thread_index();
  if (i < n) keys[i] = ~keys[i];
}

// Checks a step's result, and prints its time. That includes reading the result,
// because a managed page may not come back to the host until it is read.
bool check(const char* step, const Key* keys, const std::vector<Key>& expected,
           const lab::Timer& timer) {
  const bool right = std::equal(expected.begin(), expected.end(), keys);
  std::printf("%-10s %s %9.3f ms\n", step, right ? "right" : "WRONG", timer.elapsed_ms());
  if (!right) lab::matches(std::vector<Key>(keys, keys + expected.size()), expected);  // says where
  return right;
}

int main(int argc, char** argv) try {
  const std::size_t n = lab::size_argument(argc, argv, 100'000, 1 << 28);
  const std::size_t bytes = n * sizeof(Key);

  // CUDA allows more managed memory than the card has (oversubscription), but a sort would then
  // spend its time moving pages. So our two arrays must fit, with Thrust's temporary memory.
  std::size_t free_bytes = 0, total_bytes = 0;
  CUDA_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
  if (4 * bytes > free_bytes) throw lab::BadInput("the GPU has too little memory for that size");

  // The input, and the right answer from the standard library.
  std::vector<Key> input(n);
  for (std::size_t i = 0; i < n; ++i) input[i] = static_cast<Key>(lab::random_bits(1234, i));
  std::vector<Key> expected = input;
  std::sort(expected.begin(), expected.end());

  // Four kinds of memory. The host can use all but `device`, and kernels `device` and `managed`.
  // excerpt: allocate
  std::vector<Key> pageable = input;
  Key *pinned = nullptr, *device = nullptr, *managed = nullptr;
  CUDA_CHECK(cudaMallocHost(&pinned, bytes));
  CUDA_CHECK(cudaMalloc(&device, bytes));
  CUDA_CHECK(cudaMallocManaged(&managed, bytes));
  // end excerpt

  // The simplest use of managed memory: the host and a kernel take turns, with one pointer.
  // excerpt: turns
  for (std::size_t i = 0; i < n; ++i) managed[i] = ~input[i];  // the host writes
  flip_bits<<<lab::ceil_div(n, 256), 256>>>(managed, n);       // the device reads and writes
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());
  bool right = lab::matches(std::vector<Key>(managed, managed + n), input);  // the host reads
  // end excerpt

  // The first sort loads Thrust's kernels and allocates its temporary memory, so it is not timed.
  lab::Scratch scratch;
  sort_explicit(pageable.data(), device, n, scratch);

  std::printf("sorting %zu keys\n", n);
  std::copy(input.begin(), input.end(), pageable.begin());
  lab::Timer timer;
  sort_explicit(pageable.data(), device, n, scratch);
  right &= check("explicit", pageable.data(), expected, timer);

  std::copy(input.begin(), input.end(), pinned);
  CUDA_CHECK(cudaMemset(device, 0, bytes));  // so that the last step's result cannot pass for this
  timer = lab::Timer();
  sort_pinned(pinned, device, n, scratch);
  right &= check("pinned", pinned, expected, timer);

  // excerpt: managed
  std::copy(input.begin(), input.end(), managed);
  timer = lab::Timer();
  sort_on_demand(managed, n, scratch);
  right &= check("on-demand", managed, expected, timer);
  // end excerpt

  prefer_device(managed, bytes);
  std::copy(input.begin(), input.end(), managed);
  timer = lab::Timer();
  sort_prefetched(managed, n, scratch);
  right &= check("prefetch", managed, expected, timer);

  // excerpt: free
  CUDA_CHECK(cudaFree(managed));  // cudaFree, although the host can use it
  CUDA_CHECK(cudaFree(device));
  CUDA_CHECK(cudaFreeHost(pinned));
  // end excerpt
  return right ? 0 : 1;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
