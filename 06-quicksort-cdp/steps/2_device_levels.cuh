// How many blocks a level needs is known only on the device. So a coordinator of one thread
// launches the level there, and then launches its own successor.
#pragma once

#include "../../common/check.hpp"
#include "launched.cuh"
#include "levels.cuh"

// excerpt: coordinate
template <class Key>
__global__ void coordinate_levels(levels::Work<Key> work, int level, Status* status) {
  const unsigned ranges = work.counts[level];
  if (ranges == 0) return;
  if (level == levels::limit) {
    *status = Status::too_deep;
    return;
  }
  levels::split<<<ranges, levels::threads, 0, cudaStreamFireAndForget>>>(work, level);
  if (!launched(status)) return;
  coordinate_levels<<<1, 1, 0, cudaStreamTailLaunch>>>(work, level + 1, status);
  launched(status);
}
// end excerpt

template <class Key>
void sort_device_levels(levels::Work<Key> work, unsigned n, Status* status) {
  levels::start<<<1, 1>>>(work, n);
  CUDA_CHECK(cudaGetLastError());
  coordinate_levels<<<1, 1>>>(work, 0, status);  // the host is free from here on
  CUDA_CHECK(cudaGetLastError());
}
