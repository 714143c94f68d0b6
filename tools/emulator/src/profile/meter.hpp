#pragma once

#include <memory>

#include "engine/machine.hpp"
#include "profile/tally.hpp"

namespace emulator::profile {

// All that is known of one launch, once it has ended.
struct Measurement {
  Launch launch;
  Tally tally;
};
// On its operation. Launches that repeat one another share it.
struct Measured : std::shared_ptr<const Measurement> {};

// Measures each launch that starts after it has been installed.
class Meter : public Observer {
 public:
  // There is at most one, and a program that asks for no profile and no times has none.
  static void install(Machine& machine);

  void on_repeat_offered(const Operation& operation, const Operation& earlier,
                         bool& is_refused) override;
  void on_repeat(Operation& operation, const Operation& earlier) override;
  void on_grid_start(Grid& grid) override;
  void on_merge(Grid& grid, Journal& journal) override;
  void on_grid_end(Grid& grid) override;
  void on_block_end(Block& block) override;
  void on_stretch(Warp& warp, const Stretch& stretch) override;
  void on_access(const Access& access) override;
  [[nodiscard]] bool hears_accesses_in(Space space) const override { return space != Space::param; }
};

}  // namespace emulator::profile
