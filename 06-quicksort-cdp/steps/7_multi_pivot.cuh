// Quicksort with up to 255 pivots at a time, also called sample sort. One level does the work of
// eight two-way levels, so two cut 2^26 keys into leaves that a block can sort by itself.
//
// Pivots from a large sample give buckets of much the same size. So the levels can be planned from
// n alone, and the host queues every launch without waiting to learn what the last one found.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "multi_pivot/leaves.cuh"
#include "multi_pivot/partition.cuh"
#include "multi_pivot/short_array.cuh"

namespace multi_pivot {

struct Plan {
  int levels;
  unsigned buckets;  // of each range: from 2 to max_buckets
};

inline Plan plan_for(unsigned n) {
  const int levels = n <= most_keys_for_one_level ? 1 : (n <= most_keys_for_two_levels ? 2 : 3);
  const auto buckets =
      static_cast<unsigned>(std::ceil(std::pow(n / mean_leaf_for(n), 1.0 / levels)));
  return {levels, std::clamp(buckets, 2U, max_buckets)};
}

template <class Key>
void sort_by_plan(Plan plan, Key* keys, unsigned n, BumpAllocator allocator, Status* status,
                  Pivots pivots) {
  Key* const spare = allocator.allocate<Key>(n);
  // Each level moves the keys to the other array, and the last must leave them in `keys`. So with
  // an odd number of levels, the first count also copies them to `spare`, and they start from
  // there.
  const Key* counted = keys;
  Key* from = plan.levels % 2 == 0 ? keys : spare;
  Key* to = plan.levels % 2 == 0 ? spare : keys;
  constexpr unsigned threads = tile_threads<Key>;
  const Range<Key>* ranges = nullptr;
  unsigned range_count = 1;
  for (int i = 0; i < plan.levels; ++i) {
    auto* next_ranges = allocator.allocate<Range<Key>>(std::size_t{range_count} * plan.buckets);
    const Level<Key> level(n, plan.buckets, ranges, range_count, allocator, next_ranges);
    // excerpt: level
    choose_pivots<<<range_count, SampleSort<Key>::block_size>>>(level, counted, pivots);
    CUDA_CHECK(cudaGetLastError());
    count_buckets<<<level.tile_count, threads>>>(level, counted, counted == from ? nullptr : from);
    CUDA_CHECK(cudaGetLastError());
    place_buckets<<<range_count, max_buckets>>>(level);
    CUDA_CHECK(cudaGetLastError());
    scatter<<<level.tile_count, threads>>>(level, from, to);
    CUDA_CHECK(cudaGetLastError());
    // end excerpt
    std::swap(from, to);
    counted = from;
    ranges = next_ranges;
    range_count *= plan.buckets;
  }
  sort_leaves<<<range_count, leaf_threads>>>(ranges, keys, spare, status);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace multi_pivot

// `scratch` is device memory of at least scratch_bytes_for<Key>(n) bytes.
template <class Key>
void sort_multi_pivot(Key* keys, unsigned n, void* scratch, std::size_t scratch_bytes,
                      Status* status, Pivots pivots = Pivots::sampled) {
  using namespace multi_pivot;
  BumpAllocator allocator(scratch, scratch_bytes);
  if (n <= longest_short_array()) {
    sort_short_array(keys, n, allocator.allocate<Key>(n));
  } else {
    sort_by_plan(plan_for(n), keys, n, allocator, status, pivots);
  }
}
