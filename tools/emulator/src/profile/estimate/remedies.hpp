// What a launch would gain if some waste were gone. Each is found by making the estimate again.
#pragma once

#include <string_view>
#include <vector>

#include "profile/estimate/estimate.hpp"

namespace emulator::profile {

struct Remedy {
  std::string_view kind;  // docs/profile.md lists them
  SourceLine line;        // where most of that waste is; none if it lies in the launch's shape
  double saved_cycles;
};

std::vector<Remedy> remedies_for(std::span<const InstructionDemand> demands, const Layout& layout,
                                 const Estimate& estimate, const Plans& plans);

}  // namespace emulator::profile
