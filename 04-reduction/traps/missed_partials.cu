// A trap: adds up 65536 ones in two passes: first the values, then the blocks' partial sums.
// README.md explains the bug. From this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo missed_partials.cu -o trap
//   ./trap
#include <cstdio>
#include <vector>

#include "../../common/compare.hpp"
#include "../../common/owners.hpp"
#include "../../common/program.hpp"
#include "../steps/parts/block_sum.cuh"

constexpr unsigned threads = 128;

__global__ void block_sums(const float* x, unsigned n, float* sums) {
  unsigned i = blockIdx.x * threads + threadIdx.x;
  float sum = 0;
  if (i < n) sum += x[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

int main() try {
  constexpr unsigned n = 65536;
  const std::vector<float> ones(n, 1);
  const auto x = lab::device_array<float>(n);
  const auto sum = lab::device_array<float>(1);
  CUDA_CHECK(cudaMemcpy(x.get(), ones.data(), n * sizeof(float), cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemset(sum.get(), 0, sizeof(float)));

  constexpr unsigned blocks = n / threads;
  const auto partial = lab::device_array<float>(blocks);
  block_sums<<<blocks, threads>>>(x.get(), n, partial.get());
  CUDA_CHECK(cudaGetLastError());
  block_sums<<<1, threads>>>(partial.get(), blocks, sum.get());
  CUDA_CHECK(cudaGetLastError());

  if (!lab::matches(lab::fetch(sum.get()), float{n})) return 1;
  std::puts("The sum is right.");
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
