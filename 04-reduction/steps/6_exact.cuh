// The correctly rounded sum. If no addition rounds, their order cannot matter.
//
// Floats whose exponents lie in one bin of 16 are all multiples of one unit, and under 2^39 such
// units. A double counts to 2^53, so it adds 2^14 such floats with no error at all. Each thread
// keeps a double for each of the 16 bins, and empties them into a wide integer in time.
#pragma once

#include <algorithm>

#include "parts/block_sum.cuh"
#include "parts/last_block.cuh"
#include "parts/long_accumulator.cuh"
#include "parts/tiles.cuh"

namespace exact {

constexpr int bins = 16;
constexpr unsigned threads = 256;  // 32 KiB of shared memory
constexpr std::size_t tiles_between_flushes = (1 << 14) / floats_per_thread;

// In shared memory, because registers cannot be picked by a run-time index. With the thread as the
// last index, a warp's lanes use different banks whichever bins they pick.
using Bins = double[bins][threads];

// An integer cannot be infinite, NaN or -0. So a plain sum in double is kept beside it. That one
// rounds, but it has one of those values just when the true sum does.
struct Sum {
  long long digit = 0;
  double rough = -0.0;  // unlike +0, it keeps a sum of -0s negative
};

__device__ unsigned long long grid_digits[warp_size];  // atomicAdd has no form for signed ones
__device__ double grid_rough = -0.0;
__device__ unsigned finished = 0;

// Empties the bins into the first warp's `sum`, where bin d goes to lane d. Every thread of the
// block must make the call.
__device__ inline void flush(const Bins& sums, Sum& sum) {
  // A team of threads takes each bin, and adds its entries as integers: 256 stay under 2^61.
  constexpr unsigned team = threads / bins;
  const int bin = static_cast<int>(threadIdx.x / team);
  const double per_unit = power_of_two(-lowest_exponent - digit_bits * bin);
  unsigned long long units = 0;
  double rough = -0.0;
  __syncthreads();
  for (unsigned first = 0; first < threads; first += team) {
    const double entry = sums[bin][first + threadIdx.x % team];
    units += __double2ll_rn(entry * per_unit);
    rough += entry;
  }
  for (unsigned distance = team / 2; distance > 0; distance /= 2) {
    units += __shfl_down_sync(full_mask, units, distance);
    rough += __shfl_down_sync(full_mask, rough, distance);
  }

  __shared__ long long bin_units[bins];
  __shared__ double bin_rough[bins];
  if (threadIdx.x % team == 0) {
    bin_units[bin] = isfinite(rough) ? static_cast<long long>(units) : 0;
    bin_rough[bin] = rough;
  }
  __syncthreads();
  if (threadIdx.x >= warp_size) return;
  const bool has_bin = threadIdx.x < bins;
  sum.digit = carry(sum.digit + (has_bin ? bin_units[threadIdx.x] : 0));
  sum.rough += warp_sum(has_bin ? bin_rough[threadIdx.x] : -0.0);  // right in lane 0
}

// Adds up the blocks' sums. Returns true in the one block whose `sum` is then the whole grid's.
__device__ inline bool combine_blocks(Sum& sum) {
  if (gridDim.x == 1) return true;
  if (sum.digit != 0) atomicAdd(&grid_digits[threadIdx.x], sum.digit);
  if (threadIdx.x == 0) atomicAdd(&grid_rough, sum.rough);
  if (!is_last_block(&finished)) return false;

  // Take the totals, and leave them empty for the next launch.
  if (threadIdx.x < warp_size) {
    sum.digit = static_cast<long long>(grid_digits[threadIdx.x]);
    grid_digits[threadIdx.x] = 0;
  }
  if (threadIdx.x == 0) {
    sum.rough = grid_rough;
    grid_rough = -0.0;
  }
  return true;
}

// The whole first warp must make the call, and lane 0 gets the result.
__device__ inline float to_float(Sum sum) {
  const float nearest = rounded(sum.digit);
  if (isnan(sum.rough)) return NAN;
  const bool is_minus_zero = sum.rough == 0 && signbit(sum.rough);
  return isinf(sum.rough) || is_minus_zero ? static_cast<float>(sum.rough) : nearest;
}

__global__ void __launch_bounds__(threads) sum_all(const float* x, std::size_t n, float* result) {
  // excerpt: bins
  __shared__ Bins sums;
  const auto add_to_bin = [&](float value) {
    const unsigned bin = __float_as_uint(value) >> 27 & (bins - 1);  // the exponent's top 4 bits
    sums[bin][threadIdx.x] += value;
  };
  Sum sum;
  for (std::size_t tile = blockIdx.x; tile_exists(n, tile);) {
    for (auto& bin : sums) bin[threadIdx.x] = -0.0;
    for (std::size_t done = 0; done < tiles_between_flushes && tile_exists(n, tile);
         ++done, tile += gridDim.x) {
      read_tile(x, n, tile, add_to_bin);
    }
    flush(sums, sum);  // which has barriers before and after it reads the bins
  }
  // end excerpt

  if (!combine_blocks(sum) || threadIdx.x >= warp_size) return;
  const float total = to_float(sum);
  if (threadIdx.x == 0) *result = n == 0 ? 0 : total;
}

}  // namespace exact

// `x` is aligned to 16 bytes, as cudaMalloc's memory is. All calls share the grid's totals, so two
// must not run at the same time.
inline void sum_exact(const float* x, std::size_t n, float* sum, unsigned max_blocks) {
  using exact::threads;
  // Shared memory lets fewer blocks run at once than threads alone would. One block more would
  // start only when another had ended, and double the time.
  int per_multiprocessor = 0;
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, exact::sum_all,
                                                           threads, 0));
  const unsigned resident =
      per_multiprocessor * lab::device_attribute(cudaDevAttrMultiProcessorCount);
  const unsigned blocks =
      std::clamp<std::size_t>(tile_count(n, threads), 1, std::min(max_blocks, resident));
  exact::sum_all<<<blocks, threads>>>(x, n, sum);
  CUDA_CHECK(cudaGetLastError());
}
