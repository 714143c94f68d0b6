#include "common/grid.hpp"

constexpr int side = 16;

// Each value that a block loads into a tile is used by 16 of its threads.
__global__ void matmul_kernel(const float* a, const float* b, float* c, int rows, int columns,
                              int depth) {
  __shared__ float a_tile[side][side];
  __shared__ float b_tile[side][side];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int column = blockIdx.x * side + x;
  const int row = blockIdx.y * side + y;
  float sum = 0;
  for (int first = 0; first < depth; first += side) {
    a_tile[y][x] = row < rows && first + x < depth ? a[row * depth + first + x] : 0;
    b_tile[y][x] = first + y < depth && column < columns ? b[(first + y) * columns + column] : 0;
    __syncthreads();  // filled before any thread reads them
    for (int k = 0; k < side; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();  // read before any thread refills them
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}

void matmul(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 grid(lab::ceil_div(columns, side), lab::ceil_div(rows, side));
  matmul_kernel<<<grid, dim3(side, side)>>>(a, b, c, rows, columns, depth);
  CUDA_CHECK(cudaGetLastError());
}
