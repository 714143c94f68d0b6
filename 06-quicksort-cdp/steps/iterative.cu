// The same kernels with the host as coordinator, after Manca et al. (2015). It costs one round trip
// for each level, to learn the size of the next grid.
#include "common/owners.hpp"
#include "parts/two_way.cuh"

template <class Key>
void sort_iterative(const Job<Key>& job) {
  const TwoWay<Key> work(job, {job.scratch, job.scratch_bytes});
  add_first_range<<<1, 1>>>(work, job.n);
  CUDA_CHECK(cudaGetLastError());
  for (int level = 0; level < most_levels; ++level) {
    const Tally tally = lab::fetch(&work.tallies[level]);
    if (tally.leaves > 0) sort_leaves<<<tally.leaves, threads>>>(work, level);
    CUDA_CHECK(cudaGetLastError());
    if (tally.ranges == 0) return;
    choose_pivot<<<tally.ranges, samples>>>(work, level);
    CUDA_CHECK(cudaGetLastError());
    partition<<<tally.tiles, threads>>>(work, level);
    CUDA_CHECK(cudaGetLastError());
    fill_gap_and_divide<<<tally.tiles, threads>>>(work, level);
    CUDA_CHECK(cudaGetLastError());
  }
  report_from_host(job.status, Status::too_deep);
}

template void sort_iterative(const Job<std::uint32_t>&);
template void sort_iterative(const Job<std::uint64_t>&);
