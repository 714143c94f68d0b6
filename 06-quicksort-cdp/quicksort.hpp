// Every step sorts n keys in device memory into rising order. Key is uint32_t or uint64_t.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

constexpr std::size_t most_keys = std::size_t{1} << 31;  // so that an index fits in 32 bits
constexpr std::size_t most_keys_for_recursive = std::size_t{1} << 20;  // one thread reads them all

// How deep kernels may launch kernels. The steps without such launches keep to it too, so that no
// run of bad pivots can take quadratic time.
constexpr int most_levels = 24;

enum class Pivots : std::uint8_t { sampled, worst };

// What a sort writes to `Job::status`, which starts as `sorted`.
enum class Status : unsigned { sorted, launch_failed, too_deep };

template <class Key>
struct Job {
  Key* keys;
  unsigned n;
  void* scratch;
  std::size_t scratch_bytes;
  Status* status;  // on the device
  Pivots pivots;
};

template <class Key>
constexpr std::size_t scratch_bytes_for(std::size_t n) {
  return n * sizeof(Key) / 2 * 3 + (std::size_t{1} << 20);
}

template <class Key>
void sort_recursive(const Job<Key>& job);
template <class Key>
void sort_parallel_partition(const Job<Key>& job);
template <class Key>
void sort_iterative(const Job<Key>& job);
template <class Key>
void sort_multi_pivot(const Job<Key>& job);

// These are weak, so their addresses are null in a build without CUB. The radix sort may leave the
// keys in the scratch memory, so both return where they are.
template <class Key>
[[gnu::weak]] const Key* sort_cub_merge(const Job<Key>& job);
template <class Key>
[[gnu::weak]] const Key* sort_cub_radix(const Job<Key>& job);

// On host memory.
template <class Key>
void sort_on_cpu(Key* keys, std::size_t n);
