// Every size and threshold of `multi-pivot`. They were chosen on an H100 and an H200.
#pragma once

namespace multi_pivot {

// The plan.
constexpr double best_mean_leaf = 1024;
// Another level pays for itself once many leaves would be too long for shared memory.
constexpr unsigned most_keys_for_one_level = 400'000;
constexpr unsigned most_keys_for_two_levels = 150'000'000;
// A short array has at most this many keys, times the square root of the number of SMs.
constexpr unsigned short_array_factor = 4096;

// A level.
constexpr unsigned samples_per_bucket = 32;
constexpr unsigned tile_threads = 512;
// 32 KiB of keys in a tile, so that on average it sends a whole cache line to each bucket.
template <class Key>
constexpr unsigned loads = 64 / sizeof(Key);  // by each thread

// The leaves. Warps with no keys still take up room on an SM, so there are two sizes of block.
template <class Key>
constexpr unsigned leaf_keys = 64 / sizeof(Key);  // for each thread
constexpr unsigned small_leaf = 2048;
constexpr unsigned large_leaf = 4096;
// Small blocks pay if most leaves fit, and there are enough others to hide the few that do not.
constexpr unsigned longest_mean_for_small = small_leaf * 11 / 20;
constexpr unsigned too_few_leaves_for_small = 2048;
// One block would take seconds over more keys than this. Sampled pivots come nowhere near it.
constexpr unsigned longest_leaf = 1 << 20;

// What depends on the card. __CUDA_ARCH__ is the compute capability that device code is being
// compiled for, times 100. Host code must not use these, since it cannot know which will run.
#ifdef __CUDA_ARCH__
constexpr int architecture = __CUDA_ARCH__;
#else
constexpr int architecture = 0;
#endif

// With 40 registers each, 1536 threads can share an SM. A T4's holds only 1024, which may have 64.
constexpr unsigned tile_registers = architecture < 800 ? 64 : 40;
// Before compute capability 9.0, the leaves' machine code needs far more, and with 40 would spill
// hundreds of bytes. Blocks of 64-bit keys are twice as large, and two still fit with 64.
template <class Key>
constexpr unsigned leaf_registers = architecture >= 900 ? 40 : (sizeof(Key) == 4 ? 72 : 64);
// The extra reads pay on an H200. They may not where the memory has less bandwidth to spare.
constexpr bool prefetch_sectors = architecture == 900;

}  // namespace multi_pivot
