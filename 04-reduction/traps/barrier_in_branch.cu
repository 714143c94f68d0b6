// A trap: adds up 256, 192 and 448 ones in one block, a row of 256 at a time.
// README.md explains the bug. From this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo barrier_in_branch.cu -o trap
//   ./trap
#include <cstdio>
#include <vector>

#include "../../common/compare.hpp"
#include "../../common/owners.hpp"
#include "../../common/program.hpp"

constexpr unsigned threads = 256;

__global__ void sum_rows(const float* x, unsigned n, float* sum) {
  __shared__ float tree[threads];
  for (unsigned row = 0; row < n; row += threads) {
    const unsigned i = row + threadIdx.x;
    if (i >= n) return;
    tree[threadIdx.x] = x[i];
    for (unsigned half = threads / 2; half > 0; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half) tree[threadIdx.x] += tree[threadIdx.x + half];
    }
    if (threadIdx.x == 0) *sum += tree[0];
    __syncthreads();
  }
}

int main() try {
  const std::vector<float> ones(2 * threads, 1);
  const auto x = lab::device_array<float>(ones.size());
  const auto sum = lab::device_array<float>(1);
  CUDA_CHECK(cudaMemcpy(x.get(), ones.data(), ones.size() * sizeof(float), cudaMemcpyHostToDevice));

  bool right = true;
  for (const unsigned n : {256, 192, 448}) {
    CUDA_CHECK(cudaMemset(sum.get(), 0, sizeof(float)));
    sum_rows<<<1, threads>>>(x.get(), n, sum.get());
    CUDA_CHECK(cudaGetLastError());
    right = lab::matches(lab::fetch(sum.get()), static_cast<float>(n)) && right;
  }
  if (!right) return 1;
  std::puts("The sums are right.");
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
