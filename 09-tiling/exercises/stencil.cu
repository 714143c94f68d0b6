// Filter a picture: each pixel of `out` is the sum of the 5 x 5 patch of `in` around it, each value
// times its weight. Where the patch overhangs the picture, it takes the nearest pixel that exists.
//
// `in` and `out` are in device memory, row after row. Width and height are at least 1. The 25
// weights are in host memory, row after row, and may change from call to call. All the values are
// small whole numbers, so any order of adding gives the exact answer.
//
// This code is right, and slow. Find out why, and fix it:
//
//   ./lab profile 09-tiling/exercises/stencil.cu
//
// Beyond the right values, the check demands that:
//   - kernels do the work, not the host
//   - a large input is shared among 128 threads or more
//   - a large input is spread over 2 blocks or more
//   - on average, at least 2 of a warp's 32 lanes are active
//   - kernels read at most 12 bytes of global memory for each element
//   - the values that all threads share are read from a __constant__ array
//   - a read of constant memory has at most 1 address among a warp's lanes, on average
//   - the kernels are your own, not an algorithm of Thrust's or CUB's
#include "common/grid.hpp"
#include "common/owners.hpp"

constexpr int side = 16;
constexpr int radius = 2;
constexpr int across = 2 * radius + 1;

// TODO: neighbouring threads read mostly the same pixels, and all threads read the same weights.
__global__ void stencil_kernel(const float* in, float* out, int width, int height,
                               const float* weights) {
  const int column = blockIdx.x * side + threadIdx.x;
  const int row = blockIdx.y * side + threadIdx.y;
  if (row >= height || column >= width) return;
  float sum = 0;
  for (int r = 0; r < across; ++r) {
    for (int c = 0; c < across; ++c) {
      const int y = min(max(row + r - radius, 0), height - 1);
      const int x = min(max(column + c - radius, 0), width - 1);
      sum += weights[r * across + c] * in[y * width + x];
    }
  }
  out[row * width + column] = sum;
}

void stencil(const float* in, float* out, int width, int height, const float* host_weights) {
  constexpr std::size_t count = std::size_t{across} * across;
  const auto weights = lab::device_array<float>(count);
  CUDA_CHECK(
      cudaMemcpy(weights.get(), host_weights, count * sizeof(float), cudaMemcpyHostToDevice));
  const dim3 grid(lab::ceil_div(width, side), lab::ceil_div(height, side));
  stencil_kernel<<<grid, dim3(side, side)>>>(in, out, width, height, weights.get());
  CUDA_CHECK(cudaGetLastError());
}
