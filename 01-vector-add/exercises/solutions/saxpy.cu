#include "common/grid.hpp"

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n) {
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = first; i < n; i += stride) y[i] = a * x[i] + y[i];
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  saxpy_kernel<<<lab::blocks_for(n, 256), 256>>>(a, x, y, n);
  CUDA_CHECK(cudaGetLastError());
}
