// What a launch asks of each part of the card, instruction by instruction.
#pragma once

#include <array>
#include <vector>

#include "profile/estimate/l2_cache.hpp"
#include "profile/estimate/plans.hpp"
#include "profile/tally.hpp"

namespace emulator::profile {

// clang-format off
enum Part : std::uint8_t {
  // Each multiprocessor has its own of these. The link joins it to the L2 cache.
  issue, floats, integers, multiplier, doubles, special_functions, tensor_cores, l1, constant_cache, link,
  // They share these.
  l2, dram, atomics, bus, block_starts_,
  // The cycles for which warps wait: for their multiprocessor, and beyond that for memory.
  near_waits, far_waits,
  part_count
};
// clang-format on

// In cycles, summed over all warps.
struct Demand : std::array<double, part_count> {
  void add(const Demand& other, double times = 1) {
    for (unsigned part = 0; part < part_count; ++part) (*this)[part] += times * other[part];
  }
};

struct InstructionDemand {
  const Instruction* instruction;
  Counts counts;
  Demand demand{};
  double dram_bytes = 0;
  double read_sectors_from_l2 = 0, read_sectors_from_dram = 0;
};

// For those that have run.
std::vector<InstructionDemand> demands_of(const Grid& grid, const Tally& tally, const L2Use& l2_use,
                                          const Plans& plans, Start start);

}  // namespace emulator::profile
