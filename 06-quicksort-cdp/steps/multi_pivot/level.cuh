// What the kernels of one level share. Every range is split into the same number of buckets, which
// are the next level's ranges. So the host knows the size of every grid from n alone.
#pragma once

#include "../parts/bump_allocator.hpp"
#include "../parts/compare_exchange.cuh"
#include "../parts/sort.hpp"
#include "pivot_tree.cuh"
#include "settings.hpp"

namespace multi_pivot {

template <class Key>
constexpr unsigned tile_size = tile_threads<Key> * loads<Key>;

template <class Key>
struct alignas(16) Range {
  unsigned begin;
  unsigned count;
  Key least;  // bounds on its keys, which the pivots give
  Key greatest;

  [[nodiscard]] __device__ bool is_sorted() const { return count == 0 || least == greatest; }
};

// The part of a range that one block partitions.
struct alignas(16) Tile {
  unsigned begin;
  unsigned count;
  bool is_sorted;
  unsigned range_number;
};

// The buckets of one thread's keys, a byte each, in one load or store. It saves searching twice.
template <class Key>
struct alignas(loads<Key>) ThreadBuckets {
  unsigned words[loads<Key> / 4];

  __device__ void set(unsigned k, unsigned bucket) { words[k / 4] += bucket << (k % 4 * 8); }
  __device__ unsigned operator[](unsigned k) const { return words[k / 4] >> (k % 4 * 8) & 0xff; }
};

// The keys that one tile sends to one bucket.
struct alignas(8) Share {
  unsigned offset;  // from the start of the bucket
  unsigned count;
};

template <class Key>
struct Level {
  // `ranges` lists the last level's buckets, or is null for the one range of the first level.
  Level(unsigned n, unsigned buckets, const Range<Key>* ranges, unsigned range_count,
        BumpAllocator allocator, Range<Key>* next_ranges)
      : n(n),
        buckets(buckets),
        tile_count(n / tile_size<Key> + range_count),
        ranges(ranges),
        next_ranges(next_ranges),
        pivots(allocator.allocate<Key[max_buckets]>(range_count)),
        totals(allocator.allocate<unsigned[max_buckets]>(range_count)),
        tiles(allocator.allocate<Tile>(tile_count)),
        shares(allocator.allocate<Share[max_buckets]>(tile_count)),
        key_buckets(allocator.allocate<ThreadBuckets<Key>[tile_threads<Key>]>(tile_count)) {}

  [[nodiscard]] __device__ Range<Key> range(unsigned number) const {
    return ranges != nullptr ? ranges[number] : Range<Key>{0, n, 0, largest_key<Key>};
  }

  // Cuts a range at the multiples of tile_size. Each range before it has added one cut, so its
  // tiles can be numbered without a counter. The last may be empty. The whole block must call it.
  __device__ void list_tiles(unsigned number) const {
    constexpr unsigned size = tile_size<Key>;
    const Range<Key> whole = range(number);
    const unsigned end = whole.begin + whole.count;
    for (unsigned t = whole.begin / size + threadIdx.x; t <= end / size; t += blockDim.x) {
      const unsigned begin = max(t * size, whole.begin);
      tiles[t + number] = {begin, min((t + 1) * size, end) - begin, whole.is_sorted(), number};
    }
  }

  unsigned n;
  unsigned buckets;  // of each range
  unsigned tile_count;
  const Range<Key>* ranges;
  Range<Key>* next_ranges;
  // For each range:
  Key (*pivots)[max_buckets];
  unsigned (*totals)[max_buckets];  // each bucket's size, and then where it begins
  // For each tile:
  Tile* tiles;
  Share (*shares)[max_buckets];
  ThreadBuckets<Key> (*key_buckets)[tile_threads<Key>];
};

}  // namespace multi_pivot
