// The bitonic network of parts/bitonic_sort.cuh, on keys that a warp holds in registers. After
// unrolling, every index is a constant, which is what lets an array stay in registers.
#pragma once

#include "../parts/block_scan.cuh"
#include "../parts/compare_exchange.cuh"

// A stage within a thread: key i is compared with key i ^ flip.
template <class Key, unsigned per_thread>
__device__ void compare_in_thread(Key (&keys)[per_thread], unsigned flip) {
#pragma unroll
  for (unsigned i = 0; i < per_thread; ++i) {
    if (i < (i ^ flip)) compare_exchange(keys[i], keys[i ^ flip]);
  }
}

// A stage between lanes: key i is compared with key i ^ flip of lane ^ lane_flip. The upper lane of
// the two keeps the larger key.
template <class Key, unsigned per_thread>
__device__ void compare_across_lanes(Key (&keys)[per_thread], unsigned flip, unsigned lane_flip) {
  const bool upper = threadIdx.x > (threadIdx.x ^ lane_flip);
  Key theirs[per_thread];
#pragma unroll
  for (unsigned i = 0; i < per_thread; ++i) {
    theirs[i] = __shfl_xor_sync(full_mask, keys[i ^ flip], lane_flip);
  }
#pragma unroll
  for (unsigned i = 0; i < per_thread; ++i) {
    keys[i] = (theirs[i] < keys[i]) != upper ? theirs[i] : keys[i];
  }
}

// The last stages of a merge, which compare keys that are `gap`, gap / 2, ..., 1 apart.
template <class Key, unsigned per_thread>
__device__ void finish_in_thread(Key (&keys)[per_thread], unsigned gap) {
#pragma unroll
  for (; gap > 0; gap /= 2) compare_in_thread(keys, gap);
}

// Merges sorted runs of `run` keys in pairs.
template <class Key, unsigned per_thread>
__device__ void merge_in_thread(Key (&keys)[per_thread], unsigned run) {
  compare_in_thread(keys, 2 * run - 1);
  finish_in_thread(keys, run / 2);
}

template <class Key, unsigned per_thread>
__device__ void sort_in_thread(Key (&keys)[per_thread]) {
#pragma unroll
  for (unsigned run = 1; run < per_thread; run *= 2) merge_in_thread(keys, run);
}

// Sorts the keys of each group of `lanes` lanes, so that its first lane has the smallest. The whole
// warp must call it. `lanes` and `per_thread` are powers of two.
template <unsigned lanes, class Key, unsigned per_thread>
__device__ void warp_sort(Key (&keys)[per_thread]) {
  sort_in_thread(keys);
#pragma unroll
  for (unsigned run = 1; run < lanes; run *= 2) {  // now counted in lanes
    compare_across_lanes(keys, per_thread - 1, 2 * run - 1);
#pragma unroll
    for (unsigned gap = run / 2; gap > 0; gap /= 2) compare_across_lanes(keys, 0, gap);
    finish_in_thread(keys, per_thread / 2);
  }
}
