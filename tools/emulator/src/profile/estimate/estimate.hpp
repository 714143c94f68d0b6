// The time of a launch, from what it asks of each part of the card.
//
// The parts work side by side, so the busiest sets the pace. A warp's waits are hidden by the other
// warps' work, if there is enough of it. Near the points where two of these are equal a card is
// slower than either alone says, so each maximum here is a smooth one.
#pragma once

#include <string_view>

#include "profile/estimate/demand.hpp"

namespace emulator::profile {

// How a launch lies on the card.
struct Layout {
  double blocks;
  double resident_blocks;  // on the busiest multiprocessor
  double warps_in_block;
  double busiest_share, critical_share;  // see spread.hpp
  double lockstep;   // from 0 to 1: how far barriers make a block's warps wait for memory together
  double far_steps;  // how many waits for memory come one after another
  double fixed_cycles;
  double phase_cycles =
      0;  // lost while all warps are in the same loop, and leave other loops' parts idle
};

struct Estimate {
  Demand demand;
  double cycles;
  double fixed_cycles;     // of those, the ones that any launch takes
  std::string_view limit;  // in plain words
  Demand weights;          // how many cycles each cycle of demand adds
  double busiest;          // the share of the time for which the busiest part works
};

double cycles_for(const Demand& demand, const Layout& layout, const Constants& constants);
// If it were spread evenly, and no warp ever waited.
double least_cycles_for(const Demand& demand, const Constants& constants);
Estimate estimate(const Demand& demand, const Layout& layout, const Constants& constants);

}  // namespace emulator::profile
