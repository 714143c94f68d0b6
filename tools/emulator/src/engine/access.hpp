// Memory accesses by a warp. Every one is resolved and checked here, and observers hear of it here.
#pragma once

#include <cstdint>

#include "engine/grid.hpp"
#include "engine/shape.hpp"

namespace emulator {

// Calls visit(first_lane, count) for each run of `lanes` in which each one is among `follows`.
template <class Visit>
[[gnu::always_inline]] inline void for_each_run_of_lanes(Mask lanes, Mask follows, Visit visit) {
  const Mask joined = follows & lanes & lanes << 1;
  for (const unsigned lane : EachLane{lanes & ~joined})
    visit(lane, 1U + std::countr_one(joined >> lane >> 1));
}

// One instruction's access to one region. Lanes that fall in different regions give one each.
struct Access {
  Access(Warp& warp, const Instruction& instruction, AccessKind kind, unsigned bytes)
      : warp(warp), instruction(instruction), kind(kind), bytes(bytes) {}

  // Where a lane's bytes are in region->data.
  [[nodiscard]] std::uint64_t index(unsigned lane) const { return start + offset[lane]; }
  [[nodiscard]] Range bytes_of(unsigned lane) const { return {index(lane), bytes}; }
  [[nodiscard]] unsigned lane_of_thread(unsigned lane) const { return only_thread.value_or(lane); }
  [[nodiscard]] bool is_contiguous() const { return follows == ~Mask{1}; }
  [[nodiscard]] bool has_one_address() const {
    return shape->lowest == shape->highest &&
           (region->lane_stride == 0 || std::has_single_bit(lanes));
  }

  // Calls visit(range) for runs of bytes that together are all that it touches.
  template <class Visit>
  [[gnu::always_inline]] void for_each_run(Visit visit) const {
    for_each_run_of_lanes(lanes & ~repeats, follows, [&](unsigned lane, unsigned count) {
      visit(Range{index(lane), std::uint64_t{count} * bytes});
    });
  }

  Warp& warp;
  const Instruction& instruction;
  AccessKind kind;
  unsigned bytes;  // for each lane: 1, 2, 4, 8 or 16. Every address is a multiple of it
  Region* region = nullptr;
  std::uint64_t start = 0;  // the first lane's index
  // It lasts until the next access of this kind. The four members after it are copied from it.
  const Shape* shape = nullptr;
  const std::int32_t* offset = nullptr;  // from `start`, for each lane
  Mask lanes = 0;
  Mask follows = 0;
  Mask repeats = 0;

  // The lanes that left the memory different from how they found it, taking the lanes in order.
  Mask changed = 0;
  // Those that are the first of their journal to store there, if stores are buffered. They count as
  // changing it, since what they will replace is not known until the commit.
  Mask first_stores = 0;
  const std::uint64_t* previous = nullptr;  // what an atomic's lanes found; null if it is deferred
  const Access* copied_from = nullptr;      // for the store of a copy, its load
  bool is_continuation = false;  // other lanes of the same request fell in another region
  // For a bulk copy, whose bytes are spread over the lanes, the lane whose thread makes it.
  std::optional<std::uint8_t> only_thread;
  unsigned part = 0;  // counts the accesses of a matrix instruction
};

// An access that no region holds, or that is misaligned. The grid fails after it.
struct BadAccess {
  enum class Cause : std::uint8_t {
    out_of_bounds,
    misaligned,
    read_only,
    other_grid,
    not_a_function
  };
  Warp& warp;
  const Instruction& instruction;
  AccessKind kind;
  unsigned lane;
  Cause cause;
  Space space;
  std::uint64_t address;  // in `space`
  unsigned bytes;
  const Region* region;  // the nearest one, if any is near
};

// Tells the observers, and ends the grid.
[[noreturn]] void fail_access(const BadAccess& access);

// Each lane's address is its element of `base`, plus `offset`.
struct Addresses {
  Addresses(const Lanes<std::uint64_t>& lanes, Space space) : base(lanes.data()), space(space) {}
  // Those in the instruction's first input.
  Addresses(const Warp& warp, const Instruction& instruction)
      : base(warp.read<std::byte>(instruction.in[0])),
        offset(instruction.immediate),
        space(instruction.memory.space),
        width(instruction.in[0].width) {}

  const void* base;
  std::uint64_t offset = 0;
  Space space;
  std::uint8_t width = 8;  // of an element
};

// Fills in where the first of `lanes` falls, and all the others that fall in the same region. It
// ends the grid if the first lane's access is bad.
void locate(Access& access, const Addresses& addresses, Mask lanes);

// Calls move(access) for each region that the lanes fall in, and tells the observers.
template <class Move>
[[gnu::always_inline]] inline void access_memory(Access& access, const Addresses& addresses,
                                                 Mask lanes, Move move) {
  do {
    locate(access, addresses, lanes);
    move(access);
    access.warp.block.observers.on_access_in[static_cast<std::size_t>(access.region->space)](
        access);
    lanes &= ~access.lanes;
    access.is_continuation = true;
  } while (lanes != 0);
}

// These move the bytes of an access that has been located. Lane i's are at values + i * bytes.
// Those of other lanes are left alone.
void load_bytes(const Access& access, void* values);
void store_bytes(Access& access, const void* values);

// A whole access, for instructions that work out their addresses themselves.
void load_lanes(Access& access, const Addresses& addresses, Mask lanes, void* values);
void store_lanes(Access& access, const Addresses& addresses, Mask lanes, const void* values);

// One lane's access of any size, in aligned pieces.
void read_memory(Warp& warp, const Instruction& instruction, unsigned lane, Space space,
                 std::uint64_t address, void* to, std::size_t bytes);
void write_memory(Warp& warp, const Instruction& instruction, unsigned lane, Space space,
                  std::uint64_t address, const void* from, std::size_t bytes);

}  // namespace emulator
