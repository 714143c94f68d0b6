// Transpose a matrix: out[column * height + row] = in[row * width + column]. Both are in device
// memory. Width and height are at least 1.
//
// This code is right, and its global accesses are coalesced, yet it is slower than it should be.
// Find out why, and fix it:
//
//   ./lab profile 09-tiling/exercises/transpose.cu --draw
//
// Beyond the right values, the check demands that:
//   - kernels do the work, not the host
//   - a large input is shared among 128 threads or more
//   - a large input is spread over 2 blocks or more
//   - on average, at least 2 of a warp's 32 lanes are active
//   - global accesses are coalesced: at most 1.25 times the sectors that their bytes need
//   - there are no bank conflicts in shared memory
//   - the kernels are your own, not an algorithm of Thrust's or CUB's
#include "common/grid.hpp"

constexpr int side = 32;
constexpr int rows_at_once = 8;

// A block reads a tile of `in` along its rows, and writes it along the rows of `out`. The tile is
// turned over in shared memory, so that both the reads and the writes are coalesced.
__global__ void transpose_kernel(const float* in, float* out, int width, int height) {
  // TODO: the profile shows which access to this tile is slow.
  __shared__ float tile[side][side];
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
