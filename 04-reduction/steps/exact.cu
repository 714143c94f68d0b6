// The correctly rounded sum. If no addition rounds, their order cannot matter.
//
// Floats whose exponents lie in one band of 16 are all multiples of one unit, and under 2^39 of
// them. A double counts to 2^53, so it adds 2^14 such floats with no error at all. Each thread
// keeps a double for each of the 16 bands, and empties them into a wide integer in time.
#include <algorithm>

#include "block_sum.cuh"
#include "last_block.cuh"
#include "reduction.hpp"
#include "tiles.cuh"
#include "wide_sum.cuh"

namespace {

constexpr int bands = 16;
constexpr unsigned threads = 256;  // 32 KiB of shared memory
constexpr std::size_t tiles_between_flushes = (1 << 14) / floats_per_thread;

// In shared memory, because registers cannot be picked by a run-time index. With the thread as the
// last index, a warp's lanes use different banks whichever bands they pick.
using Bands = double[bands][threads];

__device__ WideSum total;
__device__ unsigned finished = 0;

__device__ unsigned what_is_special(double value) {
  if (isnan(value)) return saw_nan;
  if (isinf(value)) return value > 0 ? saw_plus_infinity : saw_minus_infinity;
  return value == 0 && signbit(value) ? 0 : saw_more_than_minus_zero;
}

// Each warp takes whole bands, and adds the threads' entries as integers: 256 stay under 2^61.
__device__ void flush(const Bands& sums) {
  const unsigned lane = threadIdx.x % warp_size;
  unsigned seen = 0;
  for (int band = static_cast<int>(threadIdx.x / warp_size); band < bands;
       band += threads / warp_size) {
    const double per_unit = ldexp(1.0, -lowest_exponent - digit_bits * band);
    long long units = 0;
    for (unsigned t = lane; t < threads; t += warp_size) {
      seen |= what_is_special(sums[band][t]);
      if (isfinite(sums[band][t])) units += static_cast<long long>(sums[band][t] * per_unit);
    }
    units = warp_sum(units);
    if (lane == 0) add(&total, band, units);
  }
  for (const unsigned flag : {saw_plus_infinity, saw_minus_infinity, saw_more_than_minus_zero}) {
    if (__syncthreads_or((seen & flag) != 0) && threadIdx.x == 0) atomicOr(&total.seen, flag);
  }
}

__global__ void __launch_bounds__(threads) sum_all(const float* x, std::size_t n, float* result) {
  __shared__ Bands sums;
  const auto add_to_band = [&](float value) {
    const unsigned band = __float_as_uint(value) >> 27 & (bands - 1);  // the exponent's top 4 bits
    sums[band][threadIdx.x] += value;
  };
  for (std::size_t tile = blockIdx.x; tile_exists(n, tile);) {
    for (auto& band : sums) band[threadIdx.x] = -0.0;  // unlike +0, it keeps a sum of -0s negative
    for (std::size_t done = 0; done < tiles_between_flushes && tile_exists(n, tile);
         ++done, tile += gridDim.x) {
      read_tile(x, n, tile, add_to_band);
    }
    __syncthreads();
    flush(sums);  // which ends in a barrier
  }

  if (!is_last_block(&finished) || threadIdx.x != 0) return;
  *result = n == 0 ? 0 : rounded(total);
  total = {};  // ready for the next launch
}

}  // namespace

void sum_exact(const Job& job) {
  // Shared memory lets fewer blocks run at once than threads alone would. One more would have to
  // wait for a whole turn of its own.
  int per_multiprocessor = 0;
  CUDA_CHECK(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, sum_all, threads, 0));
  const unsigned resident =
      per_multiprocessor * lab::device_attribute(cudaDevAttrMultiProcessorCount);
  const unsigned blocks =
      std::clamp<std::size_t>(tile_count(job.n, threads), 1, std::min(job.block_limit, resident));
  sum_all<<<blocks, threads>>>(job.x, job.n, job.sum);
  CUDA_CHECK(cudaGetLastError());
}
