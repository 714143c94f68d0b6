// A trap: adds up 1000 ones, with a tree in blocks of 768 threads.
// README.md explains the bug. From this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo odd_block_size.cu -o trap
//   ./trap
#include <cstdio>
#include <vector>

#include "../../common/compare.hpp"
#include "../../common/owners.hpp"
#include "../../common/program.hpp"

constexpr unsigned threads = 768;

__global__ void block_sums(const float* x, unsigned n, float* sum) {
  __shared__ float tree[threads];
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  tree[threadIdx.x] = i < n ? x[i] : 0;
  for (unsigned half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) tree[threadIdx.x] += tree[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(sum, tree[0]);
}

int main() try {
  constexpr unsigned n = 1000;
  const std::vector<float> ones(n, 1);
  const auto x = lab::device_array<float>(n);
  const auto sum = lab::device_array<float>(1);
  CUDA_CHECK(cudaMemcpy(x.get(), ones.data(), n * sizeof(float), cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemset(sum.get(), 0, sizeof(float)));

  block_sums<<<2, threads>>>(x.get(), n, sum.get());
  CUDA_CHECK(cudaGetLastError());

  if (!lab::matches(lab::fetch(sum.get()), float{n})) return 1;
  std::puts("The sum is right.");
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
