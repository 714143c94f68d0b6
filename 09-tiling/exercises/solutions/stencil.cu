#include "common/grid.hpp"

constexpr int side = 16;
constexpr int radius = 2;
constexpr int across = 2 * radius + 1;
constexpr int wide = side + 2 * radius;  // a tile with its halo

__constant__ float weights[across][across];

__global__ void stencil_kernel(const float* in, float* out, int width, int height) {
  __shared__ float tile[wide][wide];
  const int left = blockIdx.x * side;
  const int top = blockIdx.y * side;
  for (int i = threadIdx.y * side + threadIdx.x; i < wide * wide; i += side * side) {
    const int y = min(max(top + i / wide - radius, 0), height - 1);
    const int x = min(max(left + i % wide - radius, 0), width - 1);
    tile[i / wide][i % wide] = in[y * width + x];
  }
  __syncthreads();

  const int column = left + threadIdx.x;
  const int row = top + threadIdx.y;
  if (row >= height || column >= width) return;  // only now, when it has loaded its share
  float sum = 0;
  for (int r = 0; r < across; ++r) {
    for (int c = 0; c < across; ++c) sum += weights[r][c] * tile[threadIdx.y + r][threadIdx.x + c];
  }
  out[row * width + column] = sum;
}

void stencil(const float* in, float* out, int width, int height, const float* host_weights) {
  CUDA_CHECK(cudaMemcpyToSymbol(weights, host_weights, sizeof weights));
  const dim3 grid(lab::ceil_div(width, side), lab::ceil_div(height, side));
  stencil_kernel<<<grid, dim3(side, side)>>>(in, out, width, height);
  CUDA_CHECK(cudaGetLastError());
}
