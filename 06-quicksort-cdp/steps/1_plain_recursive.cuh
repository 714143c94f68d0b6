// Quicksort as it is written for a CPU, with launches in place of its recursive calls. Every step
// sorts n keys in device memory into ascending order. Key is uint32_t or uint64_t.
#pragma once

#include <cuda/std/utility>

#include "../../common/check.hpp"
#include "launched.cuh"

constexpr unsigned short_range = 32;  // a launch costs as much as sorting this many keys
constexpr int deepest = 9;            // which allows 1022 launches, half of what may be pending

// Shell sort: insertion sort, on keys that are first far apart and then ever closer.
template <class Key>
__device__ void sort_alone(Key* keys, unsigned count) {
  for (unsigned gap = count; gap > 1;) {
    gap = gap / 3 + 1;
    for (unsigned i = gap; i < count; ++i) {
      for (unsigned j = i; j >= gap && keys[j] < keys[j - gap]; j -= gap) {
        cuda::std::swap(keys[j], keys[j - gap]);
      }
    }
  }
}

// excerpt: kernel
template <class Key>
__global__ void quicksort_kernel(Key* keys, unsigned count, int depth, Status* status) {
  if (count <= short_range || depth == deepest) return sort_alone(keys, count);

  // Two scans move towards each other, and swap the keys that are on the wrong side.
  const Key pivot = keys[count / 2];
  unsigned begin = 0;
  unsigned end = count;
  while (begin < end) {
    while (keys[begin] < pivot) ++begin;
    while (keys[end - 1] > pivot) --end;
    if (begin < end) cuda::std::swap(keys[begin++], keys[--end]);
  }

  quicksort_kernel<<<1, 1, 0, cudaStreamFireAndForget>>>(keys, end, depth + 1, status);
  if (!launched(status)) return;
  quicksort_kernel<<<1, 1, 0, cudaStreamFireAndForget>>>(keys + begin, count - begin, depth + 1,
                                                         status);
  launched(status);
}
// end excerpt

template <class Key>
void sort_plain_recursive(Key* keys, unsigned n, Status* status) {
  quicksort_kernel<<<1, 1>>>(keys, n, 0, status);
  CUDA_CHECK(cudaGetLastError());
}
