// Reads a kernel's result from managed memory without waiting for the kernel.
// To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native read_before_sync.cu -o trap
//   ./trap
#include <cstdio>

#include "../../common/check.hpp"
#include "../../common/compare.hpp"
#include "../../common/program.hpp"

// Slow enough that the host is sure to get there first.
__global__ void count_collatz_steps(int* steps) {
  int total = 0;
  for (long start = 1; start <= 1000; ++start) {
    for (long x = start; x != 1; x = x % 2 == 0 ? x / 2 : 3 * x + 1) ++total;
  }
  *steps = total;
}

int main() try {
  int* steps = nullptr;
  CUDA_CHECK(cudaMallocManaged(&steps, sizeof(int)));
  *steps = 0;
  count_collatz_steps<<<1, 1>>>(steps);
  CUDA_CHECK(cudaGetLastError());
  const int result = *steps;
  CUDA_CHECK(cudaFree(steps));

  if (!lab::matches(result, 59542)) return 1;
  std::puts("right");
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
