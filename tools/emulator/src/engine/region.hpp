#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "ptx/syntax.hpp"
#include "support/attachments.hpp"
#include "support/bits.hpp"

namespace emulator {

class LazyFill;

// A run of bytes that an access must stay inside: an allocation, one __shared__ variable of one
// block, the local memory of one call by one warp, or a kernel's parameters.
struct Region {
  ptx::Space space = ptx::Space::global;  // global and constant regions are Allocations
  std::uint64_t address = 0;              // of its first byte, in its own state space
  std::uint64_t size = 0;                 // 0 once it has been freed
  std::byte* data = nullptr;              // where the emulator keeps the bytes
  std::uint64_t lane_stride = 0;  // in local memory each lane has its own copy, this far apart
  LazyFill* lazy = nullptr;       // while some of `data` has yet to be given its first value
  std::uint64_t version = 0;      // goes up whenever a kernel or a copy writes to an allocation
  std::string name;               // of a variable, as in the source
  Attachments attachments;

  [[nodiscard]] bool holds(std::uint64_t first, std::uint64_t bytes) const {
    return first - address < size && bytes <= size - (first - address);
  }
  // The index in `data` of an address.
  [[nodiscard]] std::uint64_t index_of(std::uint64_t at, unsigned lane = 0) const {
    return at - address + lane * lane_stride;
  }
};

}  // namespace emulator
