// The threads of a block need the same few rows of a and columns of b. So they copy those to shared
// memory together, a tile at a time, and each value that is copied is used 32 times.
#pragma once

#include "../../common/grid.hpp"
#include "parts/matrix.cuh"

// excerpt: kernel
constexpr int tile = 32;  // a block has tile x tile threads

__global__ void shared_tiles_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int column = blockIdx.x * tile + x;
  const int row = blockIdx.y * tile + y;

  float sum = 0;
  for (int first = 0; first < k; first += tile) {
    a_tile[y][x] = element_or_zero(a, m, k, row, first + x);
    b_tile[y][x] = element_or_zero(b, k, n, first + y, column);
    __syncthreads();  // nobody reads the tiles until they are full
    for (int i = 0; i < tile; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();  // nobody fills them again until all have read them
  }
  if (row < m && column < n) c[place(row, column, n)] = sum;
}
// end excerpt

inline void multiply_shared_tiles(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid(lab::ceil_div(n, tile), lab::ceil_div(m, tile));
  shared_tiles_kernel<<<grid, dim3(tile, tile)>>>(a, b, c, m, n, k);
  CUDA_CHECK(cudaGetLastError());
}
