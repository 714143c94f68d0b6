// Add up each row of a matrix: sums[row] is the sum of matrix[row * columns + column] over all the
// columns. Both are in device memory, and there is at least one row and one column.
//
// This code is right, and slow. Find out why, and fix it:
//
//   ./lab profile 04-reduction/exercises/row_sums.cu --draw
//
// Beyond the right values, the check demands that:
//   - kernels do the work, not the host
//   - a large input is shared among 128 threads or more
//   - a large input is spread over 2 blocks or more
//   - on average, at least 2 of a warp's 32 lanes are active
//   - there are at most 0.5 atomic operations on global memory for each element
//   - global accesses are coalesced: at most 1.75 times the sectors that their bytes need
//   - the kernels are your own, not an algorithm of Thrust's or CUB's
#include "common/grid.hpp"
#include "common/thread.cuh"

// TODO: share the work out differently.
__global__ void sum_rows(const int* matrix, int rows, int columns, int* sums) {
  const int row = static_cast<int>(lab::thread_index());
  if (row >= rows) return;
  int sum = 0;
  for (int column = 0; column < columns; ++column) sum += matrix[row * columns + column];
  sums[row] = sum;
}

void row_sums(const int* matrix, int rows, int columns, int* sums) {
  sum_rows<<<lab::ceil_div(rows, 128), 128>>>(matrix, rows, columns, sums);
  CUDA_CHECK(cudaGetLastError());
}
