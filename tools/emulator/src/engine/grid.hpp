// A launch, while it runs.
//
// Its blocks run in rounds. In the first part of a round they take their turns side by side, on all
// the host's cores. Each sees global memory as it was when the round began, with its own stores,
// and all that it does beyond itself goes into a journal. The journals are then committed in the
// order of their blocks. CUDA promises a block no more than that, unless it uses a flag, a lock or
// an atomic's result. A block that comes to such an instruction stops there, and goes on in the
// second part of the round, where blocks run one at a time, in order, straight on memory.
//
// Which blocks run in a round, and for how long, depends only on the work that they have done. So
// the results, the counts and the reports are the same on any number of cores.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/block.hpp"
#include "engine/fault.hpp"
#include "engine/launch.hpp"
#include "engine/memory_use.hpp"
#include "engine/operation.hpp"

namespace emulator {

class Machine;

class Grid {
 public:
  // The launch is within the card's limits: the runtime has seen to that.
  Grid(Machine& machine, const Launch& launch, Operation& operation);
  Grid(const Grid&) = delete;
  ~Grid();

  // Hands its diagnostics to the machine.
  void make_reports();

  Machine& machine;
  const Launch& launch;
  Operation& operation;
  const Reach& reach;
  const BlockNeeds block_needs;
  const std::uint64_t max_resident;  // the blocks that the card holds at once
  const MemoryUse memory_use;
  // Whether atomics whose results nothing reads may wait in the journals. They may not if the
  // kernel could see that by a load, or if they may pass on what a fence has released.
  const bool defers_updates;
  const std::uint16_t serial;       // marks pointers to its shared and local memory
  const std::uint64_t first_cycle;  // what clock() counts from
  Region parameters;
  Allocation* workspace = nullptr;  // for the grid-wide barrier of a cooperative launch

  std::vector<std::unique_ptr<Block>> resident;  // between turns, in the order of their ranks
  std::uint64_t blocks_started = 0;
  std::uint64_t blocks_ended = 0;
  std::uint64_t work = 0;  // instructions, once for each warp
  Fault fault = Fault::none;
  std::vector<Diagnostic> diagnostics;
  Attachments attachments;
};

// For an instruction that finds a fault by itself: reports it at the instruction's line, and ends
// the grid.
[[noreturn]] void fail_grid(Warp& warp, const Instruction& instruction, Fault fault,
                            Diagnostic diagnostic);

}  // namespace emulator
