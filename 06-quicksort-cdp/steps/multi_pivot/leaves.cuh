// The last level's buckets are the leaves. A block sorts each one in place.
#pragma once

#include "../../../common/check.hpp"
#include "block_sort.cuh"
#include "level.cuh"
#include "merge_by_rank.cuh"

namespace multi_pivot {

template <class Key>
using SmallLeafSort = BlockSort<Key, small_leaf / leaf_keys<Key>, leaf_keys<Key>>;
template <class Key>
using LargeLeafSort = BlockSort<Key, large_leaf / leaf_keys<Key>, leaf_keys<Key>>;

// Leaves vary in size. One that is too long for shared memory is sorted in runs, which are merged.
template <class Sort, class Key>
static __global__ void __maxnreg__(leaf_registers<Key>)
    sort_leaves(const Range* leaves, Key* keys, Key* spare, Status* status) {
  __shared__ Sort sorter;
  const Range leaf = leaves[blockIdx.x];
  if (leaf.all_equal) return;
  if (leaf.count > longest_leaf) {
    atomicExch(reinterpret_cast<unsigned*>(status), static_cast<unsigned>(Status::leaf_too_long));
    return;
  }
  keys += leaf.begin;
  const bool fits = leaf.count <= Sort::capacity;
  Key* runs = fits ? keys : spare + leaf.begin;
  for (unsigned begin = 0; begin < leaf.count; begin += Sort::capacity) {
    sorter.sort(keys + begin, runs + begin, min(Sort::capacity, leaf.count - begin));
    if (fits) return;
    __syncthreads();
  }
  for (unsigned i = threadIdx.x; i < leaf.count; i += Sort::block_size) {
    keys[rank_among_runs<Sort::capacity>(runs, leaf.count, i)] = runs[i];
  }
}

template <class Key>
void sort_all_leaves(const Range* leaves, unsigned leaf_count, Key* keys, unsigned n, Key* spare,
                     Status* status) {
  using Small = SmallLeafSort<Key>;
  using Large = LargeLeafSort<Key>;
  if (n / leaf_count <= longest_mean_for_small && leaf_count > too_few_leaves_for_small) {
    sort_leaves<Small><<<leaf_count, Small::block_size>>>(leaves, keys, spare, status);
  } else {
    sort_leaves<Large><<<leaf_count, Large::block_size>>>(leaves, keys, spare, status);
  }
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace multi_pivot
