// In `tiles`, more than half the instructions test and count. But a point that has escaped never
// comes back, so it is enough to look after every few steps, and then to find which one it was.
#pragma once

#include <algorithm>

#include "../../common/grid.hpp"
#include "orbit.cuh"

constexpr unsigned burst = 6;  // longer ones test less often, but run further past the escape
constexpr unsigned tile_width = 8;
constexpr unsigned tile_height = 16;
constexpr unsigned min_threads = 1 << 21;  // several times what a large GPU runs at once

// Leaves in z the first point that is far away.
// excerpt: bursts
template <class Real>
__device__ unsigned escape_count_in_bursts(const Frame<Real>& frame, Complex<Real>& z) {
  Complex<Real> trail[burst];  // stays in registers, since unrolling makes every index a constant
  unsigned count = 0;
  do {
#pragma unroll
    for (Complex<Real>& point : trail) {
      point = z;
      z = next(frame, z);
    }
    count += burst;
  } while (z.is_near() && count < frame.max_iterations);

#pragma unroll
  for (int i = burst - 1; i >= 0; --i) {  // go back over the steps that came after the escape
    count -= trail[i].is_near() ? 0 : 1;
    z = trail[i].is_near() ? z : trail[i];
  }
  return min(count, frame.max_iterations);
}
// end excerpt

template <class Real>
__global__ void unrolled_kernel(Frame<Real> frame, Region region, unsigned tiles_per_block,
                                unsigned* counts) {
  const unsigned row = region.first_row + blockIdx.y * tile_height + threadIdx.y;
  if (row >= region.end_row) return;
  const unsigned first =
      region.first_column + blockIdx.x * tiles_per_block * tile_width + threadIdx.x;
  const unsigned end = min(first + tiles_per_block * tile_width, region.end_column);
  for (unsigned column = first; column < end; column += tile_width) {
    Complex<Real> z = point_at<Real>(frame, column, row);
    counts[row * frame.width + column] = escape_count_in_bursts(frame, z);
  }
}

template <class Real>
void count_unrolled(Frame<Real> frame, Region region, unsigned* counts) {
  // Most pixels take less time than starting a thread does, so a thread draws several. But a small
  // picture needs all the threads it can have, to fill the device.
  const unsigned tiles_per_block =
      std::clamp(region.columns() * region.rows() / min_threads, 1U, 8U);
  const dim3 grid(lab::ceil_div(region.columns(), std::size_t{tiles_per_block} * tile_width),
                  lab::ceil_div(region.rows(), tile_height));
  unrolled_kernel<<<grid, dim3(tile_width, tile_height)>>>(frame, region, tiles_per_block, counts);
  CUDA_CHECK(cudaGetLastError());
}
