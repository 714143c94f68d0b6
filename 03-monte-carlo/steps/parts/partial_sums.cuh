// Adding up the threads' sums. CUB, CUDA's library of parallel building blocks, adds them within
// each block; how it does is lesson 04. The host then adds the blocks' sums, which are few.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <numeric>

#include "../../../common/check.hpp"
#include "../../../common/owners.hpp"
#include "sampling.hpp"

// The blocks' sums, as a table with a column for each block. A step that makes several estimates
// at once has a row for each. The table is in pinned host memory, which a kernel can write to
// directly. For so few bytes, that is quicker than a copy after the kernel.
using PartialSums = lab::PinnedPtr<Sums>;

inline PartialSums allocate_partial_sums() { return lab::pinned_array<Sums>(4 * max_blocks); }

// Stores the total of the threads' `sums`. Every thread of the block must make the call.
__device__ inline void store_block_sum(Sums sums, Sums* partial, unsigned row = 0) {
  using BlockReduce = cub::BlockReduce<Sums, block_size>;
  __shared__ BlockReduce::TempStorage storage;
  const Sums total = BlockReduce(storage).Sum(sums);  // only thread 0 gets it
  if (threadIdx.x == 0) partial[row * gridDim.x + blockIdx.x] = total;
  __syncthreads();  // the next call may use `storage` again
}

// The total of one row. Wait for the kernel first.
inline Sums add_up(const PartialSums& partial, unsigned blocks, unsigned row = 0) {
  const Sums* first = partial.get() + std::size_t{row} * blocks;
  return std::accumulate(first, first + blocks, Sums{});
}
