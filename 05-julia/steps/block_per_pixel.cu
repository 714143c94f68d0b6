// The launch that textbooks begin with: a two-dimensional grid with one block for each pixel. A
// block of one thread still takes up a whole warp, so 31 lanes in 32 do nothing.
#include "common/check.hpp"
#include "orbit.cuh"

namespace {

template <class Real>
__global__ void count(Frame<Real> frame, unsigned first_row, unsigned* counts) {
  const unsigned column = blockIdx.x;
  const unsigned row = first_row + blockIdx.y;
  Complex<Real> z = point_at<Real>(frame, column, row);
  counts[row * frame.width + column] = escape_count(frame, z);
}

}  // namespace

void count_block_per_pixel(const View& view, unsigned* counts) {
  view.in_bands(32, [&](const auto& frame, unsigned first_row, unsigned rows) {
    count<<<dim3(frame.width, rows), 1>>>(frame, first_row, counts);
    CUDA_CHECK(cudaGetLastError());
  });
}
