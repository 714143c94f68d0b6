// A thread for each pixel, in two-dimensional blocks. A warp runs until its slowest lane is done,
// so its pixels should be alike: a block 8 wide makes each warp an 8 x 4 patch, not a 32 x 1 strip.
#include "common/grid.hpp"
#include "orbit.cuh"

namespace {

constexpr dim3 tile(8, 16);

template <class Real>
__global__ void count(Frame<Real> frame, unsigned first_row, unsigned end_row, unsigned* counts) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = first_row + blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= frame.width || row >= end_row) return;
  Complex<Real> z = point_at<Real>(frame, column, row);
  counts[row * frame.width + column] = escape_count(frame, z);
}

}  // namespace

void count_tiles(const View& view, unsigned* counts) {
  view.in_bands(1, [&](const auto& frame, unsigned first_row, unsigned rows) {
    const dim3 grid(lab::ceil_div(frame.width, tile.x), lab::ceil_div(rows, tile.y));
    count<<<grid, tile>>>(frame, first_row, first_row + rows, counts);
    CUDA_CHECK(cudaGetLastError());
  });
}
