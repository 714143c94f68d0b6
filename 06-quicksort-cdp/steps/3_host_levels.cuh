// The same kernel, with the host as coordinator. It costs one round trip for each level, to learn
// the size of the next grid.
#pragma once

#include "../../common/owners.hpp"
#include "levels.cuh"
#include "status.hpp"

template <class Key>
void sort_host_levels(levels::Work<Key> work, unsigned n, Status* status) {
  levels::start<<<1, 1>>>(work, n);
  CUDA_CHECK(cudaGetLastError());
  // excerpt: loop
  for (int level = 0; level < levels::limit; ++level) {
    const unsigned ranges = lab::fetch(&work.counts[level]);  // waits for the level before
    if (ranges == 0) return;
    levels::split<<<ranges, levels::threads>>>(work, level);
    CUDA_CHECK(cudaGetLastError());
  }
  // end excerpt
  const Status too_deep = Status::too_deep;
  CUDA_CHECK(cudaMemcpy(status, &too_deep, sizeof too_deep, cudaMemcpyHostToDevice));
}
