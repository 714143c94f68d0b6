// A trap: adds up 65536 ones, with every thread adding to the same total.
// README.md explains the bug. From this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo no_atomic.cu -o trap
//   ./trap
#include <cstdio>
#include <vector>

#include "../../common/compare.hpp"
#include "../../common/owners.hpp"
#include "../../common/program.hpp"

constexpr unsigned threads = 256;

__global__ void add_each(const float* x, float* sum) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  *sum += x[i];
}

int main() try {
  constexpr unsigned n = 65536;
  const std::vector<float> ones(n, 1);
  const auto x = lab::device_array<float>(n);
  const auto sum = lab::device_array<float>(1);
  CUDA_CHECK(cudaMemcpy(x.get(), ones.data(), n * sizeof(float), cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemset(sum.get(), 0, sizeof(float)));

  add_each<<<n / threads, threads>>>(x.get(), sum.get());
  CUDA_CHECK(cudaGetLastError());

  if (!lab::matches(lab::fetch(sum.get()), float{n})) return 1;
  std::puts("The sum is right.");
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
