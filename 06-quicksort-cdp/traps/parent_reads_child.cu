// A trap: a parent kernel launches 1000 threads, and wants to know how many ran.
// README.md explains the bug. From this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo -rdc=true parent_reads_child.cu -o trap
//   ./trap
#include <cstdio>

#include "../../common/compare.hpp"
#include "../../common/owners.hpp"
#include "../../common/program.hpp"

__global__ void count_threads(int* count) { atomicAdd(count, 1); }

__global__ void parent(int* count, int* result) {
  count_threads<<<4, 250, 0, cudaStreamFireAndForget>>>(count);
  *result = *count;
}

int main() try {
  const auto count = lab::device_array<int>(1);
  const auto result = lab::device_array<int>(1);
  CUDA_CHECK(cudaMemset(count.get(), 0, sizeof(int)));

  parent<<<1, 1>>>(count.get(), result.get());
  CUDA_CHECK(cudaGetLastError());

  if (!lab::matches(lab::fetch(result.get()), 1000)) return 1;
  std::puts("The count is right.");
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
