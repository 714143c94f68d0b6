// A trap: the grid is one block short. README.md explains it. From this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo grid_rounded_down.cu -o trap
//   ./trap
#include <vector>

#include "../../common/check.hpp"
#include "../../common/compare.hpp"
#include "../../common/program.hpp"

__global__ void set_ones(float* x, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = 1;
}

int main() try {
  const unsigned n = 1000;
  float* device_x = nullptr;
  CUDA_CHECK(cudaMalloc(&device_x, n * sizeof(float)));
  CUDA_CHECK(cudaMemset(device_x, 0xff, n * sizeof(float)));  // NaN, until a thread writes it

  set_ones<<<n / 256, 256>>>(device_x, n);
  CUDA_CHECK(cudaGetLastError());

  std::vector<float> x(n);
  CUDA_CHECK(cudaMemcpy(x.data(), device_x, n * sizeof(float), cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(device_x));
  if (!lab::matches(x, std::vector<float>(n, 1))) return 1;
  std::puts("All 1000 elements are right.");
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
