// The cards that can be emulated, as data. The runtime's attributes and the engine's limits both
// come from here.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace emulator {

// These are the same on every card.
constexpr unsigned max_threads_per_block = 1024;
constexpr unsigned registers_per_multiprocessor = 65536;
constexpr unsigned default_shared_bytes_per_block = 48 << 10;  // unless a kernel opts in to more
constexpr unsigned barriers_per_block = 16;

struct BlockNeeds {
  unsigned threads;
  unsigned registers;  // for each thread
  std::uint64_t shared_bytes;
};

struct Occupancy {
  enum class Limit : std::uint8_t { threads, blocks, registers, shared_memory };
  unsigned blocks;  // that one multiprocessor holds
  Limit limit;
};

// The most threads that a block can have if each needs this many registers.
unsigned max_threads_with(unsigned registers);

struct Card {
  std::string_view key;   // for LAB_CARD
  std::string_view name;  // as the card gives it
  unsigned architecture;  // 90 for compute capability 9.0
  unsigned multiprocessors;
  unsigned threads_per_multiprocessor;
  unsigned blocks_per_multiprocessor;
  unsigned shared_bytes_per_multiprocessor;
  unsigned l1_bytes;  // of a multiprocessor, shared memory included
  unsigned l2_bytes;
  unsigned persisting_l2_bytes;
  std::uint64_t memory_bytes;
  unsigned clock_khz;
  unsigned memory_clock_khz;
  unsigned memory_bus_bits;
  unsigned copy_engines;
  unsigned float_to_double_ratio;

  // The system takes this much of each block's shared memory.
  [[nodiscard]] unsigned reserved_shared_bytes() const { return architecture >= 80 ? 1024 : 0; }
  [[nodiscard]] unsigned shared_allocation_unit() const { return architecture >= 80 ? 128 : 256; }
  [[nodiscard]] unsigned max_shared_bytes_per_block() const {
    return shared_bytes_per_multiprocessor - reserved_shared_bytes();
  }
  [[nodiscard]] Occupancy occupancy(const BlockNeeds& block) const;
};

// The first is the default.
std::span<const Card> all_cards();

}  // namespace emulator
