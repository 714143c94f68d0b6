// A short array cannot fill the device, so its time goes on launches and on latency, not on work.
// It is sorted in two launches, with no pivots: blocks sort runs, and then every key finds its
// rank.
#pragma once

#include <cmath>

#include "../../../common/grid.hpp"
#include "block_sort.cuh"
#include "merge_by_rank.cuh"
#include "settings.hpp"

namespace multi_pivot {

template <class Sort, class Key>
static __global__ void __launch_bounds__(Sort::block_size)
    sort_runs(const Key* in, Key* out, unsigned n) {
  __shared__ Sort sorter;
  const unsigned begin = blockIdx.x * Sort::capacity;
  const unsigned count = min(Sort::capacity, n - begin);
  sorter.sort(Sort::deal(in + begin, count), count);
  sorter.copy_to(out + begin, count);
}

template <unsigned run, class Key>
static __global__ void merge_runs(const Key* in, Key* out, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[rank_among_runs<run>(in, n, i)] = in[i];
}

// The merge's work grows as n squared, and the multiprocessors share it.
inline unsigned longest_short_array() {
  return static_cast<unsigned>(short_array_factor *
                               std::sqrt(lab::device_attribute(cudaDevAttrMultiProcessorCount)));
}

template <class Key>
void sort_short_array(Key* keys, unsigned n, Key* spare) {
  // Many threads with few keys each finish soonest, though they do more work in all.
  using WholeSort = BlockSort<Key, 512, 8>;
  using RunSort = BlockSort<Key, 512, 4>;
  if (n <= WholeSort::capacity) {
    sort_runs<WholeSort><<<1, WholeSort::block_size>>>(keys, keys, n);
  } else {
    sort_runs<RunSort>
        <<<lab::ceil_div(n, RunSort::capacity), RunSort::block_size>>>(keys, spare, n);
    CUDA_CHECK(cudaGetLastError());
    merge_runs<RunSort::capacity><<<lab::ceil_div(n, 128), 128>>>(spare, keys, n);
  }
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace multi_pivot
