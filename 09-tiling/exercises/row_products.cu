// Compare two sets of vectors: c[i][j] is the dot product of row i of a and row j of b. That is the
// product of a and the transpose of b, as in a search for nearest neighbours.
//
// a is rows x depth, b is columns x depth, and c is rows x columns. All three are in device memory,
// row after row, and every size is at least 1. The entries are small whole numbers, so any order of
// adding gives the exact answer.
//
// This code is right, and it has tiles in shared memory, yet it is slow. Find out why, and fix it:
//
//   ./lab profile 09-tiling/exercises/row_products.cu
//
// Below, an element means one multiply-add, of which there are rows * columns * depth.
//
// Beyond the right values, the check demands that:
//   - kernels do the work, not the host
//   - a large input is shared among 64 threads or more
//   - a large input is spread over 2 blocks or more
//   - on average, at least 2 of a warp's 32 lanes are active
//   - kernels read at most 1.25 bytes of global memory for each element
//   - threads take at most 3 bytes from shared memory and shuffles for each element
//   - arrays stay in registers: at most 0.1 accesses to local memory for each element
//   - the kernels are your own, not an algorithm of Thrust's or CUB's
#include "common/grid.hpp"

constexpr int side = 16;

// TODO: let each value that a thread reads from a tile serve several multiply-adds.
__global__ void row_products_kernel(const float* a, const float* b, float* c, int rows, int columns,
                                    int depth) {
  __shared__ float a_tile[side][side + 1];
  __shared__ float b_tile[side][side + 1];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int left = blockIdx.x * side;
  const int top = blockIdx.y * side;
  float sum = 0;
  for (int first = 0; first < depth; first += side) {
    const int k = first + x;
    a_tile[y][x] = top + y < rows && k < depth ? a[(top + y) * depth + k] : 0;
    b_tile[y][x] = left + y < columns && k < depth ? b[(left + y) * depth + k] : 0;
    __syncthreads();
    for (int i = 0; i < side; ++i) sum += a_tile[y][i] * b_tile[x][i];
    __syncthreads();
  }
  if (top + y < rows && left + x < columns) c[(top + y) * columns + left + x] = sum;
}

void row_products(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 grid(lab::ceil_div(columns, side), lab::ceil_div(rows, side));
  row_products_kernel<<<grid, dim3(side, side)>>>(a, b, c, rows, columns, depth);
  CUDA_CHECK(cudaGetLastError());
}
