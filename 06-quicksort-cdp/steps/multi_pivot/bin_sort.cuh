// A quicker way for a block to sort a leaf. A leaf covers a narrow range of values, over which its
// keys are usually spread quite evenly. So a key's value tells roughly where it belongs, and few
// comparisons are left to make.
#pragma once

#include <cuda/std/bit>

#include "block_sort.cuh"
#include "settings.hpp"

namespace multi_pivot {

// Cuts the values from `least` to `greatest` into at most `bins` equal parts.
template <unsigned bins, class Key>
struct BinOf {
  __device__ BinOf(Key least, Key greatest)
      : least(least), shift(cuda::std::bit_width((greatest - least) / bins)) {}
  __device__ unsigned operator()(Key key) const { return (key - least) >> shift; }

  Key least;
  int shift;
};

// A counting sort by bin: count, scan and scatter, as in a level, but all in shared memory. The
// whole block must call it. If a bin is crowded, it stops after the count and returns false.
template <class Key, unsigned threads, unsigned per_thread>
__device__ bool put_in_bins(BlockSort<Key, threads, per_thread>& staged, const auto& hand,
                            unsigned count, Key least, Key greatest) {
  const BinOf<threads * bins_per_thread, Key> bin_of(least, greatest);
  __shared__ __align__(16) unsigned cursors[threads * bins_per_thread];
  unsigned* const my_cursors = cursors + threadIdx.x * bins_per_thread;
  const auto for_each_key = [&](auto use) {
#pragma unroll
    for (int k = 0; k < int{per_thread}; ++k) {
      if (k >= hand.count) break;
      use(hand.keys[k]);
    }
  };

  for (unsigned b = 0; b < bins_per_thread; ++b) my_cursors[b] = 0;
  __syncthreads();
  for_each_key([&](Key key) { atomicAdd(&cursors[bin_of(key)], 1); });
  __syncthreads();

  unsigned before[bins_per_thread];
  unsigned sum = 0;
  unsigned most = 0;
  for (unsigned b = 0; b < bins_per_thread; ++b) {
    before[b] = sum;
    sum += my_cursors[b];
    most = max(most, my_cursors[b]);
  }
  const bool one_value_each = bin_of.shift == 0;  // then a crowd needs no sorting
  if (__syncthreads_or(most > most_in_a_bin<Key> && !one_value_each)) return false;
  const unsigned begin = block_scan<threads>(sum).exclusive;
  for (unsigned b = 0; b < bins_per_thread; ++b) my_cursors[b] = begin + before[b];
  __syncthreads();

  for_each_key([&](Key key) { staged[atomicAdd(&cursors[bin_of(key)], 1)] = key; });
  const unsigned padding = (per_thread - count % per_thread) % per_thread;
  if (threadIdx.x < padding) staged[count + threadIdx.x] = largest_key<Key>;
  __syncthreads();
  return true;
}

// Sorts keys that are near their places already, and are padded to a multiple of `per_thread`. Each
// thread sorts a window of that many. Then the windows move back and forth by half their length,
// and each merges its two halves, until none has to. The whole block must call it.
template <class Key, unsigned threads, unsigned per_thread>
__device__ void sort_nearly_sorted(BlockSort<Key, threads, per_thread>& keys, unsigned count) {
  constexpr unsigned half = per_thread / 2;
  const auto change_window = [&](unsigned first, auto change) {
    Key* const halves[] = {&keys[first], &keys[first + half]};  // padding may lie between them
    Key window[per_thread];
    for (unsigned k = 0; k < per_thread; ++k) window[k] = halves[k / half][k % half];
    change(window);
    for (unsigned k = 0; k < per_thread; ++k) halves[k / half][k % half] = window[k];
  };
  unsigned first = threadIdx.x * per_thread;
  if (first < count) change_window(first, [](auto& window) { sort_in_thread(window); });
  __syncthreads();
  bool merges = false;
  do {
    first ^= half;
    merges = first + half < count && keys[first + half - 1] > keys[first + half];
    if (merges) change_window(first, [](auto& window) { merge_in_thread(window, half); });
  } while (__syncthreads_or(merges));
}

}  // namespace multi_pivot
