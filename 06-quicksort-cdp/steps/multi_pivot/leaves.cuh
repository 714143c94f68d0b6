// The last level's buckets are the leaves. A block sorts each one in place.
#pragma once

#include "bin_sort.cuh"
#include "level.cuh"
#include "merge_by_rank.cuh"

namespace multi_pivot {

template <class Key>
using LeafSort = BlockSort<Key, leaf_threads, leaf_keys>;

// Leaves vary in size. One that is too long for shared memory is sorted in runs, which are merged.
template <class Key>
static __global__ void __maxnreg__(leaf_registers<Key>)
    sort_leaves(const Range<Key>* leaves, Key* keys, Key* spare, Status* status) {
  using Sort = LeafSort<Key>;
  __shared__ Sort sorter;
  const Range<Key> leaf = leaves[blockIdx.x];
  if (leaf.is_sorted()) return;
  if (leaf.count > longest_leaf) {
    atomicExch(reinterpret_cast<unsigned*>(status), static_cast<unsigned>(Status::leaf_too_long));
    return;
  }
  keys += leaf.begin;
  const bool fits = leaf.count <= Sort::capacity;
  Key* runs = fits ? keys : spare + leaf.begin;
  for (unsigned begin = 0; begin < leaf.count; begin += Sort::capacity) {
    const unsigned count = min(Sort::capacity, leaf.count - begin);
    // excerpt: choice
    const auto hand = Sort::deal(keys + begin, count);
    if (put_in_bins(sorter, hand, count, leaf.least, leaf.greatest)) {
      sort_nearly_sorted(sorter, count);
    } else {
      sorter.sort(hand, count);  // the merge sort
    }
    // end excerpt
    sorter.copy_to(runs + begin, count);
    if (fits) return;
    __syncthreads();
  }
  for (unsigned i = threadIdx.x; i < leaf.count; i += Sort::block_size) {
    keys[rank_among_runs<Sort::capacity>(runs, leaf.count, i)] = runs[i];
  }
}

}  // namespace multi_pivot
