#pragma once

#include <cstdint>

namespace emulator {

// A part of global memory that one of the host's threads brings up to date. Each page of memory is
// in one of 64 buckets, and a shard is some of those.
struct Shard {
  static constexpr std::uint64_t page_bytes = 4096;
  static constexpr unsigned bucket_count = 64;

  // Pages that are a power of two apart should not meet in one bucket.
  static unsigned bucket_of(std::uint64_t address) {
    return static_cast<std::uint32_t>(address / page_bytes) * 0x9e3779b1U >> 26;
  }
  static Shard number(unsigned index, unsigned count) {
    Shard shard{0};
    for (; index < bucket_count; index += count) shard.buckets |= std::uint64_t{1} << index;
    return shard;
  }

  [[nodiscard]] bool has_bucket(unsigned bucket) const { return (buckets >> bucket & 1) != 0; }
  [[nodiscard]] bool holds(std::uint64_t address) const { return has_bucket(bucket_of(address)); }

  std::uint64_t buckets = UINT64_MAX;
};

}  // namespace emulator
