// Asynchronous copies, and the barrier objects (PTX's mbarrier) that can wait for them.
//
// The emulator moves a copy's bytes as soon as it starts, which is one of the things that a card
// may do. So the waits have nothing to wait for, and only tell the observers.
#pragma once

#include <cstdint>

#include "engine/instruction.hpp"

namespace emulator {

struct CopyStep {
  enum class Kind : std::uint8_t {
    commit,          // the thread's copies since its last commit become a group
    wait,            // for all its groups but the newest `groups_left`
    wait_for_reads,  // only until they have read their sources
    proxy_fence      // bulk copies will see the stores that came before
  };
  Warp& warp;
  const Instruction& instruction;
  Mask lanes;
  Kind kind;
  unsigned groups_left = 0;
};

// The 8 bytes of shared memory that hold a barrier object. A phase is complete when all its
// arrivals have come, and as many bytes have been copied as were announced.
struct BarrierObject {
  static constexpr std::int64_t max_count = (1 << 20) - 1;
  static constexpr unsigned live_mark = 2;

  std::uint64_t expected : 20;  // arrivals in each phase
  std::uint64_t pending : 20;   // in this one
  std::int64_t bytes : 21;      // announced, and not yet copied
  std::uint64_t parity : 1;     // of this phase
  std::uint64_t mark : 2;       // tells it from zeros, and from memory that is unset
};

struct BarrierStep {
  enum class Kind : std::uint8_t {
    start,
    arrive,
    track_copies,     // this phase lasts until the lanes' earlier cp.async copies are complete
    track_bulk_copy,  // or until the bulk copy that the lane has just started is
    end_phase,
    pass  // the lanes have seen that the last phase is complete
  };
  Warp& warp;
  const Instruction& instruction;
  Mask lanes;
  Kind kind;
  std::uint32_t address;  // of the object, in shared memory
};

// On a warp: the barrier object that it is waiting for.
struct AwaitedBarrier {
  std::uint64_t tries = 0;  // since one last succeeded
  std::uint64_t block = 0;  // the rank of the block that made them
  unsigned lane = 0;
  SourceLine line;
  BarrierObject object{};
};

}  // namespace emulator
