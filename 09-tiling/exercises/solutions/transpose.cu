#include "common/grid.hpp"

constexpr int side = 32;
constexpr int rows_at_once = 8;

// A block reads a tile of `in` along its rows, and writes it along the rows of `out`. The tile is
// turned over in shared memory, so that both the reads and the writes are coalesced.
__global__ void transpose_kernel(const float* in, float* out, int width, int height) {
  // The spare word moves each row along by one bank, so a column lies in 32 different banks.
  __shared__ float tile[side][side + 1];
  const int left = blockIdx.x * side;
  const int top = blockIdx.y * side;
  const int lane = threadIdx.x;
  for (int row = threadIdx.y; row < side; row += rows_at_once) {
    if (top + row >= height || left + lane >= width) continue;
    tile[row][lane] = in[(top + row) * width + left + lane];
  }
  __syncthreads();
  for (int column = threadIdx.y; column < side; column += rows_at_once) {
    if (left + column >= width || top + lane >= height) continue;
    out[(left + column) * height + top + lane] = tile[lane][column];
  }
}

void transpose(const float* in, float* out, int width, int height) {
  const dim3 grid(lab::ceil_div(width, side), lab::ceil_div(height, side));
  transpose_kernel<<<grid, dim3(side, rows_at_once)>>>(in, out, width, height);
  CUDA_CHECK(cudaGetLastError());
}
