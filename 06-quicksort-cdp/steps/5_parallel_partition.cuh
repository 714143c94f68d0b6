// `device-levels`, with many blocks to a range, so that even the first level fills the device.
#pragma once

#include "launched.cuh"
#include "parts/two_way.cuh"

namespace two_way {

// A kernel cannot wait for its children. What must come after them goes into the tail stream, whose
// launches start one by one once this grid and everything else that it launched have ended.
template <class Key>
static __global__ void coordinate(Work<Key> work, int level, Status* status) {
  const LevelCounts counts = work.level_counts[level];
  if (counts.leaves > 0) {
    sort_leaves<<<counts.leaves, threads, 0, cudaStreamFireAndForget>>>(work, level);
    if (!launched(status)) return;
  }
  if (counts.ranges == 0) return;
  if (level + 1 == max_levels) {
    *status = Status::too_deep;
    return;
  }
  choose_pivot<<<counts.ranges, samples, 0, cudaStreamFireAndForget>>>(work, level);
  if (!launched(status)) return;
  partition<<<counts.tiles, threads, 0, cudaStreamTailLaunch>>>(work, level);
  if (!launched(status)) return;
  fill_gap_and_divide<<<counts.tiles, threads, 0, cudaStreamTailLaunch>>>(work, level);
  if (!launched(status)) return;
  coordinate<<<1, 1, 0, cudaStreamTailLaunch>>>(work, level + 1, status);
  launched(status);
}

}  // namespace two_way

// `scratch` is device memory of at least scratch_bytes_for<Key>(n) bytes.
template <class Key>
void sort_parallel_partition(Key* keys, unsigned n, void* scratch, std::size_t scratch_bytes,
                             Status* status, Pivots pivots = Pivots::sampled) {
  using namespace two_way;
  const Work<Key> work(keys, n, pivots, BumpAllocator(scratch, scratch_bytes));
  add_first_range<<<1, 1>>>(work, n);
  CUDA_CHECK(cudaGetLastError());
  coordinate<<<1, 1>>>(work, 0, status);  // the host is free from here on
  CUDA_CHECK(cudaGetLastError());
}
