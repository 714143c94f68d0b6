// A trap: 1024 threads write to 1000 elements. README.md explains it. From this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo no_bounds_test.cu -o trap
//   ./trap
#include <vector>

#include "../../common/check.hpp"
#include "../../common/compare.hpp"
#include "../../common/program.hpp"

constexpr unsigned n = 1000;

__global__ void set_ones(float* x) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = 1;
}

int main() try {
  float* device_x = nullptr;
  CUDA_CHECK(cudaMalloc(&device_x, n * sizeof(float)));

  set_ones<<<(n + 255) / 256, 256>>>(device_x);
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
