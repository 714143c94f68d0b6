// Cut the interval into equal cells and take one sample in each, so that there are no clumps and no
// gaps. Only the change of the function within a cell is left to chance. For one dimension.
#pragma once

#include <curand_kernel.h>

#include <cstdint>

#include "../../common/thread.cuh"
#include "sums.hpp"

// excerpt: kernel
template <class F>
__global__ void plain_stratified_kernel(F f, std::uint64_t cells, std::uint64_t seed,
                                        unsigned replicate, Sums* partial) {
  const std::size_t thread = lab::thread_index();
  curandStatePhilox4_32_10_t state;  // each thread of each replicate has a subsequence of its own
  curand_init(seed, replicate * lab::thread_count() + thread, /*offset=*/0, &state);
  Sums sums;
  for (std::uint64_t cell = thread; cell < cells; cell += lab::thread_count()) {
    const double u = (cell + curand_uniform_double(&state)) / cells;
    sums.values += f(&u);
  }
  partial[thread] = sums;
}
// end excerpt

// One replicate: a sample in each cell.
template <class F>
Sums sample_plain_stratified(F f, std::uint64_t cells, std::uint64_t seed, unsigned replicate,
                             Sums* partial, unsigned blocks) {
  static_assert(F::dimensions == 1);
  plain_stratified_kernel<<<blocks, block_size>>>(f, cells, seed, replicate, partial);
  CUDA_CHECK(cudaGetLastError());
  return total_of(partial, std::size_t{blocks} * block_size);
}
