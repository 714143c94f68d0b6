#include "common/grid.hpp"

__global__ void blur_kernel(const int* in, int* out, int width, int height) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;
  int sum = 0;
  int count = 0;
  for (int y = max(row - 1, 0); y <= min(row + 1, height - 1); ++y) {
    for (int x = max(column - 1, 0); x <= min(column + 1, width - 1); ++x) {
      sum += in[y * width + x];
      ++count;
    }
  }
  out[row * width + column] = sum / count;
}

void blur(const int* in, int* out, int width, int height) {
  const dim3 tile(32, 8);  // a warp along a row, so that its loads are coalesced
  const dim3 grid(lab::ceil_div(width, tile.x), lab::ceil_div(height, tile.y));
  blur_kernel<<<grid, tile>>>(in, out, width, height);
  CUDA_CHECK(cudaGetLastError());
}
