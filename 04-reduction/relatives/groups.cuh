// A sum with cooperative groups. Blocks are a multiple of 32 threads, and *total starts at 0.
#pragma once

// excerpt: kernel
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__global__ void sum_with_groups(const float* x, std::size_t n, float* total) {
  const cg::grid_group grid = cg::this_grid();
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
  float sum = 0;
  for (std::size_t i = grid.thread_rank(); i < n; i += grid.num_threads()) sum += x[i];
  sum = cg::reduce(warp, sum, cg::plus<float>());
  if (warp.thread_rank() == 0) atomicAdd(total, sum);
}
// end excerpt
