// The same kernels with the host as coordinator, after Manca et al. (2015). It costs one round trip
// for each level, to learn the size of the next grid.
#pragma once

#include "../../common/owners.hpp"
#include "parts/two_way.cuh"

// `scratch` is device memory of at least scratch_bytes_for<Key>(n) bytes.
template <class Key>
void sort_iterative(Key* keys, unsigned n, void* scratch, std::size_t scratch_bytes, Status* status,
                    Pivots pivots = Pivots::sampled) {
  using namespace two_way;
  const Work<Key> work(keys, n, pivots, BumpAllocator(scratch, scratch_bytes));
  add_first_range<<<1, 1>>>(work, n);
  CUDA_CHECK(cudaGetLastError());
  for (int level = 0; level < max_levels; ++level) {
    const LevelCounts counts = lab::fetch(&work.level_counts[level]);
    if (counts.leaves > 0) sort_leaves<<<counts.leaves, threads>>>(work, level);
    CUDA_CHECK(cudaGetLastError());
    if (counts.ranges == 0) return;
    choose_pivot<<<counts.ranges, samples>>>(work, level);
    CUDA_CHECK(cudaGetLastError());
    partition<<<counts.tiles, threads>>>(work, level);
    CUDA_CHECK(cudaGetLastError());
    fill_gap_and_divide<<<counts.tiles, threads>>>(work, level);
    CUDA_CHECK(cudaGetLastError());
  }
  report_from_host(status, Status::too_deep);
}
