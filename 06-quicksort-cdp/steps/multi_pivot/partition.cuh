// The four kernels of a level: choose the pivots, count each bucket's keys, scan the counts, and
// move the keys.
#pragma once

#include <cstdint>

#include "../parts/pivot_choice.cuh"
#include "block_sort.cuh"
#include "level.cuh"

namespace multi_pivot {

template <class Key>
using SampleSort = BlockSort<Key, 512, 8>;

// A block for each range.
template <class Key>
static __global__ void __launch_bounds__(SampleSort<Key>::block_size)
    choose_pivots(Level<Key> level, const Key* keys, Pivots choice) {
  __shared__ SampleSort<Key> sorted;
  level.list_tiles(blockIdx.x);
  const Range<Key> range = level.range(blockIdx.x);
  if (range.is_sorted()) return;

  const unsigned samples = min(level.buckets * samples_per_bucket, SampleSort<Key>::capacity);
  const auto sample = [&](unsigned i) {
    return sample_of(keys, range.begin, range.begin + range.count, i);
  };
  sorted.sort(SampleSort<Key>::deal(samples, sample), samples);
  const unsigned bucket = threadIdx.x;
  if (bucket >= max_buckets) return;
  level.pivots[blockIdx.x][bucket] =
      bucket + 1 < level.buckets ? sorted[pivot_rank(choice, samples, bucket, level.buckets)]
                                 : largest_key<Key>;
  level.totals[blockIdx.x][bucket] = 0;
}

// All of a thread's loads come before its first use of one, so that they are in flight together.
template <class Key>
__device__ void load_tile(const Key* keys, Tile tile, Key (&mine)[loads<Key>]) {
  const Key* first = keys + tile.begin + threadIdx.x;
#pragma unroll
  for (unsigned k = 0; k < loads<Key>; ++k) {
    mine[k] = k * tile_threads<Key> + threadIdx.x < tile.count ? first[k * tile_threads<Key>] : 0;
  }
}

template <class Key>
__device__ void store_tile(Key* keys, Tile tile, const Key (&mine)[loads<Key>]) {
  Key* first = keys + tile.begin + threadIdx.x;
#pragma unroll
  for (unsigned k = 0; k < loads<Key>; ++k) {
    if (k * tile_threads<Key> + threadIdx.x < tile.count) first[k * tile_threads<Key>] = mine[k];
  }
}

// A block for each tile. It also copies the keys to `copy`, unless that is null.
template <class Key>
static __global__ void __maxnreg__(tile_registers<Key>)
    count_buckets(Level<Key> level, const Key* keys, Key* copy) {
  __shared__ PivotTree<Key> tree;
  __shared__ unsigned counts[max_buckets];
  const Tile tile = level.tiles[blockIdx.x];
  if (tile.count == 0 || tile.is_sorted) return;
  Key mine[loads<Key>];
  load_tile(keys, tile, mine);
  if (threadIdx.x < max_buckets) counts[threadIdx.x] = 0;
  const bool any_repeated = tree.load(level.pivots[tile.range_number], level.buckets);
  if (copy != nullptr) store_tile(copy, tile, mine);

  ThreadBuckets<Key> buckets{};
#pragma unroll
  for (unsigned k = 0; k < loads<Key>; ++k) buckets.set(k, tree.bucket_of(mine[k], any_repeated));
  level.key_buckets[blockIdx.x][threadIdx.x] = buckets;
#pragma unroll
  for (unsigned k = 0; k < loads<Key>; ++k) {
    if (k * tile_threads<Key> + threadIdx.x < tile.count) atomicAdd(&counts[buckets[k]], 1);
  }
  __syncthreads();

  // One atomic claims room in a bucket for all the keys that this tile sends to it.
  if (threadIdx.x >= level.buckets) return;
  const unsigned count = counts[threadIdx.x];
  unsigned* total = &level.totals[tile.range_number][threadIdx.x];
  level.shares[blockIdx.x][threadIdx.x] = {count > 0 ? atomicAdd(total, count) : 0, count};
}

// A block for each range, and a thread for each of its buckets.
template <class Key>
static __global__ void place_buckets(Level<Key> level) {
  const Range<Key> range = level.range(blockIdx.x);
  const unsigned bucket = threadIdx.x;
  const bool is_split = !range.is_sorted();  // if not, it becomes its bucket 0
  unsigned& total = level.totals[blockIdx.x][bucket];
  const unsigned count = is_split ? total : (bucket == 0 ? range.count : 0);
  const unsigned begin = range.begin + block_scan<max_buckets>(count).exclusive;
  if (bucket >= level.buckets) return;
  total = begin;
  Range<Key> next{begin, count, range.least, range.greatest};
  if (is_split) {
    const Key* const pivots = level.pivots[blockIdx.x];
    if (bucket > 0) next.least = pivots[bucket - 1] + !holds_equal_keys(pivots, bucket);
    next.greatest = min(pivots[bucket], range.greatest);
  }
  level.next_ranges[blockIdx.x * level.buckets + bucket] = next;
}

// Writing only a part of a 32-byte sector is slow if the sector is not in the L2 cache. This starts
// to load it, if `place` is in the middle of one.
__device__ inline void prefetch_partial_sector(const void* place) {
  if (!prefetch_sectors || reinterpret_cast<std::uintptr_t>(place) % 32 == 0) return;
  asm volatile("prefetch.global.L2 [%0];" : : "l"(place));  // CUDA C++ has no function for this
}

// A block for each tile. It groups its keys by bucket in shared memory first, so that neighbouring
// threads write to neighbouring places.
template <class Key>
static __global__ void __maxnreg__(tile_registers<Key>)
    scatter(Level<Key> level, const Key* in, Key* out) {
  __shared__ Key staged[tile_size<Key>];
  __shared__ unsigned char staged_bucket[tile_size<Key>];
  __shared__ unsigned cursors[max_buckets];  // into `staged`
  __shared__ unsigned shifts[max_buckets];   // from a place in `staged` to one in `out`
  const Tile tile = level.tiles[blockIdx.x];
  if (tile.count == 0) return;
  Key mine[loads<Key>];
  load_tile(in, tile, mine);
  if (tile.is_sorted) return store_tile(out, tile, mine);

  const ThreadBuckets<Key> buckets = level.key_buckets[blockIdx.x][threadIdx.x];
  const bool has_bucket = threadIdx.x < level.buckets;
  const Share share = has_bucket ? level.shares[blockIdx.x][threadIdx.x] : Share{};
  const unsigned bucket_begin = has_bucket ? level.totals[tile.range_number][threadIdx.x] : 0;
  if (share.count > 0) prefetch_partial_sector(out + bucket_begin + share.offset);
  const unsigned staged_begin = block_scan<tile_threads<Key>>(share.count).exclusive;
  if (has_bucket) {
    cursors[threadIdx.x] = staged_begin;
    shifts[threadIdx.x] = bucket_begin + share.offset - staged_begin;
  }
  // Input that is nearly in order sends whole tiles to one bucket. They need no grouping, and their
  // atomics would all wait for one cursor.
  if (__syncthreads_or(share.count == tile.count)) {
    if (threadIdx.x < tile.count) store_tile(out, {shifts[buckets[0]], tile.count}, mine);
    return;
  }
#pragma unroll
  for (unsigned k = 0; k < loads<Key>; ++k) {
    if (k * tile_threads<Key> + threadIdx.x >= tile.count) continue;
    const unsigned place = atomicAdd(&cursors[buckets[k]], 1);
    staged[place] = mine[k];
    staged_bucket[place] = buckets[k];
  }
  __syncthreads();
#pragma unroll
  for (unsigned k = 0; k < loads<Key>; ++k) {
    const unsigned i = k * tile_threads<Key> + threadIdx.x;
    if (i < tile.count) out[shifts[staged_bucket[i]] + i] = staged[i];
  }
}

}  // namespace multi_pivot
