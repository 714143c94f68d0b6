#pragma once

#include <memory>

#include "profile/estimate/remedies.hpp"
#include "profile/estimate/spread.hpp"

namespace emulator::profile {

// All that is known of one launch, once it has ended.
struct Measurement {
  // `in_detail` is for a profile. A program that only reads events needs much less.
  Measurement(const Grid& grid, Tally tally, const Spread& spread, const L2Use& l2_use,
              const Plans& plans, bool in_detail);

  // Gives the operation its time on the virtual clock.
  void time(Operation& operation) const;

  Launch launch;
  Tally tally;
  double seconds = 0;  // with the caches as it found them, and the pages that it had to wait for
  double busy_seconds = 0;  // for which it keeps other kernels from the card

  // With empty caches.
  struct Detail {
    std::vector<InstructionDemand> demands;
    Estimate estimate;
    std::vector<Remedy> remedies;
  };
  std::optional<Detail> detail;
};

// On its operation. Launches that repeat one another share it.
struct Measured : std::shared_ptr<const Measurement> {};

}  // namespace emulator::profile
