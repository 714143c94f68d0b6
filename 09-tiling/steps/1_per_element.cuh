// A thread for each element of the product. In every step, c = a * b, where a has m rows of k
// values, b has k rows of n, and c has m rows of n. All are in device memory, row after row, and
// each of m, n and k is from 1 to a million.
#pragma once

#include "../../common/grid.hpp"
#include "parts/matrix.cuh"

// excerpt: kernel
__global__ void per_element_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[place(row, i, k)] * b[place(i, column, n)];
  c[place(row, column, n)] = sum;
}
// end excerpt

inline void multiply_per_element(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 block(32, 16);
  const dim3 grid(lab::ceil_div(n, block.x), lab::ceil_div(m, block.y));
  per_element_kernel<<<grid, block>>>(a, b, c, m, n, k);
  CUDA_CHECK(cudaGetLastError());
}
