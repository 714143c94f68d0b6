// Proves that blocks can never end, where that is so.
//
// A block is watched for a while, until all its warps are back at the places where they were. Some
// registers and some memory may then differ, such as a count of tries. If none of that can reach a
// branch or an address through the instructions that have run, then the same instructions will run
// for ever, unless something else changes what the block reads.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "engine/rounds.hpp"

namespace emulator {

// A byte of global memory.
struct Cell {
  AllocationPointer allocation;
  std::uint64_t index;

  [[nodiscard]] std::byte value() const {
    return allocation->freed ? std::byte{} : allocation->data[index];
  }
  auto operator<=>(const Cell&) const = default;
};

struct EndlessLoop {
  // What the loop's course may depend on, with the values that it found.
  std::map<Cell, std::byte> awaited;
  // What it keeps changing, which makes no difference to the loop itself.
  std::set<Cell> drifting;

  [[nodiscard]] bool still_holds() const;
  [[nodiscard]] bool may_end_because_of(const EndlessLoop& other) const;
};

// For all the resident blocks together. They run meanwhile, for up to `passes` short turns each.
std::optional<EndlessLoop> find_endless_loop(Grid& grid, Rounds& rounds, unsigned passes);

}  // namespace emulator
