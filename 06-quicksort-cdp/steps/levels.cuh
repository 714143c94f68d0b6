// Quicksort, one level of the recursion at a time. A level is one grid, with a block for each
// range.
#pragma once

#include "../../common/inputs.hpp"

namespace levels {

constexpr unsigned threads = 256;
constexpr int limit = 96;  // of levels. Random pivots need about 30 for a million keys

struct Range {
  unsigned begin;
  unsigned count;
};

// A range is split in two only if it is longer than a block, so no level has more ranges than this.
constexpr std::size_t max_ranges(std::size_t n) { return 2 * (n / threads) + 1; }

// excerpt: work
template <class Key>
struct Work {
  Key* keys;
  Key* spare;        // room for as many keys again
  Range* ranges[2];  // the even levels' list and the odd ones', with room for max_ranges(n) each
  unsigned* counts;  // how many ranges each level has, from level 0 to `limit`
};
// end excerpt

template <class Key>
__global__ void start(Work<Key> work, unsigned n) {
  work.ranges[0][0] = {0, n};
  for (int level = 0; level <= limit; ++level) work.counts[level] = level == 0 ? 1 : 0;
}

// With a thread for each key: its place is the number of keys that go before it.
template <class Key>
__device__ void rank_sort(Key* keys, unsigned count) {
  __shared__ Key copy[threads];
  const unsigned me = threadIdx.x;
  if (me < count) copy[me] = keys[me];
  __syncthreads();
  if (me >= count) return;
  unsigned rank = 0;
  for (unsigned i = 0; i < count; ++i) rank += i < me ? copy[i] <= copy[me] : copy[i] < copy[me];
  keys[rank] = copy[me];
}

// excerpt: split
template <class Key>
__global__ void split(Work<Key> work, int level) {
  const auto [begin, count] = work.ranges[level % 2][blockIdx.x];
  Key* const keys = work.keys + begin;
  Key* const spare = work.spare + begin;
  if (count <= threads) return rank_sort(keys, count);

  const Key pivot = keys[lab::random_bits(level, begin) % count];
  __shared__ unsigned smaller, larger;
  if (threadIdx.x == 0) smaller = larger = 0;
  __syncthreads();
  for (unsigned i = threadIdx.x; i < count; i += threads) {
    if (keys[i] < pivot) spare[atomicAdd(&smaller, 1)] = keys[i];
    if (keys[i] > pivot) spare[count - 1 - atomicAdd(&larger, 1)] = keys[i];
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < count; i += threads) {
    keys[i] = i < smaller || i >= count - larger ? spare[i] : pivot;
  }

  if (threadIdx.x != 0) return;
  Range* const next = work.ranges[(level + 1) % 2] + atomicAdd(&work.counts[level + 1], 2);
  next[0] = {begin, smaller};
  next[1] = {begin + count - larger, larger};
}
// end excerpt

}  // namespace levels
