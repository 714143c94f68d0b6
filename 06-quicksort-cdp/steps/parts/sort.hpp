// What the tuned steps have in common.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../status.hpp"

constexpr std::size_t max_keys = std::size_t{1} << 31;  // so that an index fits in 32 bits
constexpr std::size_t max_keys_for_recursive = std::size_t{1} << 20;  // one thread reads them all

// Our own limit on the depth of the recursion, so that no run of bad pivots can take quadratic
// time. It is not CUDA's: since CUDA 12, launches may nest deeper than this.
constexpr int max_levels = 24;

// `worst` takes the smallest sample as the pivot, to show what bad pivots do.
enum class Pivots : std::uint8_t { sampled, worst };

// The temporary device memory that is enough for any step that partitions in parallel: a second
// array of keys, and the lists of ranges.
template <class Key>
constexpr std::size_t scratch_bytes_for(std::size_t n) {
  return n * sizeof(Key) / 2 * 3 + (std::size_t{1} << 20);
}
