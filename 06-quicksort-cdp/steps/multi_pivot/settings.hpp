// Every size and threshold of `multi-pivot`. They were chosen on an H100 and an H200.
#pragma once

namespace multi_pivot {

// The plan. Long leaves mean fewer buckets, and so quicker levels. But then a few leaves are too
// long for shared memory, and only a large sort has enough other work to hide those.
constexpr unsigned large_sort = 8'000'000;
constexpr double mean_leaf_for(unsigned n) { return n < large_sort ? 1280 : 1800; }
// Another level pays for itself once many leaves would be too long for shared memory.
constexpr unsigned most_keys_for_one_level = 400'000;
constexpr unsigned most_keys_for_two_levels = 150'000'000;
// A short array has at most this many keys, times the square root of the number of SMs.
constexpr unsigned short_array_factor = 4096;

// A level.
constexpr unsigned samples_per_bucket = 32;
// The more keys a tile has, the longer the runs that it sends to each bucket. With 40 KiB of 64-bit
// keys, a block just stays within 48 KiB of shared memory.
template <class Key>
constexpr unsigned tile_threads = sizeof(Key) == 4 ? 512 : 640;
template <class Key>
constexpr unsigned loads = 64 / sizeof(Key);  // by each thread

// The leaves.
constexpr unsigned leaf_threads = 256;
constexpr unsigned leaf_keys = 16;  // for each thread
constexpr unsigned bins_per_thread = 4;
// With more keys than this in a bin, the merge sort is quicker.
template <class Key>
constexpr unsigned most_in_a_bin = sizeof(Key) == 4 ? 128 : 96;
// One block would take seconds over more keys than this. Sampled pivots come nowhere near it.
constexpr unsigned longest_leaf = 1 << 20;

// What depends on the card. __CUDA_ARCH__ is the compute capability that device code is being
// compiled for, times 100. Host code must not use these, since it cannot know which will run.
#ifdef __CUDA_ARCH__
constexpr int architecture = __CUDA_ARCH__;
#else
constexpr int architecture = 0;
#endif

// These let three blocks share an H100's SM. A T4's has shared memory for one, and a GeForce's two.
template <class Key>
constexpr unsigned tile_registers =
    architecture < 800 ? 64 : (sizeof(Key) == 4 ? 40 : (architecture == 900 ? 32 : 48));
// Before compute capability 9.0, the leaves' machine code needs far more, and with an H100's caps
// would spill hundreds of bytes.
template <class Key>
constexpr unsigned leaf_registers =
    architecture >= 900 ? (sizeof(Key) == 4 ? 40 : 64) : (sizeof(Key) == 4 ? 80 : 128);
// How many lanes sort together in registers, before merging in shared memory takes over. The
// network makes more comparisons, and with 64-bit keys each takes several instructions and many
// registers.
template <class Key>
constexpr unsigned network_lanes = sizeof(Key) == 4 ? 32 : (architecture >= 900 ? 8 : 4);
// The extra reads pay on an H200. They may not where the memory has less bandwidth to spare.
constexpr bool prefetch_sectors = architecture == 900;

}  // namespace multi_pivot
