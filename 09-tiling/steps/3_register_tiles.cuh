// The same idea one level up. Each thread computes 4 x 4 elements, so each value that it reads from
// shared memory into a register is used 4 times.
#pragma once

#include "../../common/grid.hpp"
#include "parts/matrix.cuh"

namespace register_tiles {

// excerpt: sizes
constexpr int side = 16;                 // a block has side x side threads
constexpr int per_thread = 4;            // a thread has per_thread x per_thread elements of c
constexpr int span = side * per_thread;  // so a block has span x span of them
// end excerpt

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  // excerpt: loop
  __shared__ float a_tile[span][side];
  __shared__ float b_tile[side][span + side];  // padded, since a warp fills two rows at once
  // A thread's rows are y, y + side, and so on, and its columns are x, x + side, and so on.
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int column = blockIdx.x * span + x;
  const int row = blockIdx.y * span + y;

  float sums[per_thread][per_thread] = {};
  for (int first = 0; first < k; first += side) {
    for (int offset = 0; offset < span; offset += side) {
      a_tile[y + offset][x] = element_or_zero(a, m, k, row + offset, first + x);
      b_tile[y][x + offset] = element_or_zero(b, k, n, first + y, column + offset);
    }
    __syncthreads();
    for (int i = 0; i < side; ++i) {
      float from_a[per_thread];
      float from_b[per_thread];
      for (int r = 0; r < per_thread; ++r) from_a[r] = a_tile[y + r * side][i];
      for (int s = 0; s < per_thread; ++s) from_b[s] = b_tile[i][x + s * side];
      for (int r = 0; r < per_thread; ++r) {
        for (int s = 0; s < per_thread; ++s) sums[r][s] += from_a[r] * from_b[s];
      }
    }
    __syncthreads();
  }
  // end excerpt

  for (int r = 0; r < per_thread; ++r) {
    for (int s = 0; s < per_thread; ++s) {
      if (row + r * side < m && column + s * side < n) {
        c[place(row + r * side, column + s * side, n)] = sums[r][s];
      }
    }
  }
}

}  // namespace register_tiles

inline void multiply_register_tiles(const float* a, const float* b, float* c, int m, int n, int k) {
  using namespace register_tiles;
  const dim3 grid(lab::ceil_div(n, span), lab::ceil_div(m, span));
  multiply<<<grid, dim3(side, side)>>>(a, b, c, m, n, k);
  CUDA_CHECK(cudaGetLastError());
}
