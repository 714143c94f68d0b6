// A trap: multiplies two 40 x 40 matrices, through tiles of 32 x 32 in shared memory.
// README.md explains the bug. From this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo early_return.cu -o trap
//   ./trap
#include "../../common/program.hpp"
#include "../steps/parts/matrix.cuh"
#include "support/try_product.cuh"

__global__ void multiply(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int column = blockIdx.x * tile + x;
  const int row = blockIdx.y * tile + y;
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int first = 0; first < n; first += tile) {
    a_tile[y][x] = element_or_zero(a, n, n, row, first + x);
    b_tile[y][x] = element_or_zero(b, n, n, first + y, column);
    __syncthreads();
    for (int i = 0; i < tile; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

int main() try { return try_product(multiply, 40); } catch (const std::exception& error) {
  return lab::report_failure(error);
}
