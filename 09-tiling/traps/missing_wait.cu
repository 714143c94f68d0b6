// A trap: multiplies two 128 x 128 matrices, and fills its tiles by asynchronous copies.
// README.md explains the bug. From this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo missing_wait.cu -o trap
//   ./trap
#include <cuda_pipeline.h>

#include "../../common/program.hpp"
#include "support/try_product.cuh"

// n is a multiple of the tile's side.
__global__ void multiply(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int column = blockIdx.x * tile + x;
  const int row = blockIdx.y * tile + y;
  float sum = 0;
  for (int first = 0; first < n; first += tile) {
    __pipeline_memcpy_async(&a_tile[y][x], &a[row * n + first + x], sizeof(float));
    __pipeline_memcpy_async(&b_tile[y][x], &b[(first + y) * n + column], sizeof(float));
    __pipeline_commit();
    __syncthreads();
    for (int i = 0; i < tile; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

int main() try {
  cudaFuncAttributes kernel{};
  CUDA_CHECK(cudaFuncGetAttributes(&kernel, multiply));
  if (kernel.ptxVersion < 80) {
    std::puts("Skipped: before compute capability 8.0, these copies are ordinary ones.");
    return 77;
  }
  return try_product(multiply, 128);
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
