// How long one warp would take with the multiprocessor to itself.
#pragma once

#include <span>
#include <vector>

#include "engine/code.hpp"
#include "profile/estimate/lowering.hpp"

namespace emulator::profile {

struct Timing {
  float busy = 0;     // the cycles before the warp can issue its next instruction
  float latency = 0;  // and before the result can be used
  float times = 1;    // that it runs
};

// The cycles that each instruction adds, each time that it runs. ptxas orders a basic block so that
// each instruction comes as soon as its inputs allow, and a warp then issues them in that order. A
// wait is put down to the instruction that is waited for.
std::vector<float> schedule(const Code& code, std::span<const Lowered> lowered,
                            std::span<const Timing> timings);

}  // namespace emulator::profile
