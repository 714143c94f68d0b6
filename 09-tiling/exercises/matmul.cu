// Multiply two matrices: c = a b, where a is rows x depth and b is depth x columns. All three are
// in device memory, row after row, and every size is at least 1. The entries are small whole
// numbers, so any order of adding gives the exact answer.
//
// This code is right, and slow. Find out why, and fix it:
//
//   ./lab profile 09-tiling/exercises/matmul.cu
//
// Below, an element means one multiply-add, of which there are rows * columns * depth.
//
// Beyond the right values, the check demands that:
//   - kernels do the work, not the host
//   - a large input is shared among 64 threads or more
//   - a large input is spread over 2 blocks or more
//   - on average, at least 2 of a warp's 32 lanes are active
//   - kernels read at most 2.5 bytes of global memory for each element
//   - the kernels are your own, not an algorithm of Thrust's or CUB's
#include "common/grid.hpp"

constexpr int side = 16;

// TODO: let the threads of a block share what they read.
__global__ void matmul_kernel(const float* a, const float* b, float* c, int rows, int columns,
                              int depth) {
  const int column = blockIdx.x * side + threadIdx.x;
  const int row = blockIdx.y * side + threadIdx.y;
  if (row >= rows || column >= columns) return;
  float sum = 0;
  for (int k = 0; k < depth; ++k) sum += a[row * depth + k] * b[k * columns + column];
  c[row * columns + column] = sum;
}

void matmul(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 grid(lab::ceil_div(columns, side), lab::ceil_div(rows, side));
  matmul_kernel<<<grid, dim3(side, side)>>>(a, b, c, rows, columns, depth);
  CUDA_CHECK(cudaGetLastError());
}
