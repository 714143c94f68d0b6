#pragma once

#include <chrono>

#include "engine/machine.hpp"

namespace emulator::record {

// Tells a person who waits what the emulator is doing: on a terminal, once the run has lasted a few
// seconds, and on Ctrl-C. It is the one part that looks at the wall clock, and it changes nothing.
class ProgressWatcher : public Observer {
 public:
  explicit ProgressWatcher(Machine& machine);

  void on_grid_start(Grid& grid) override;
  void on_grid_resume(Grid& /*grid*/) override;
  void on_round_end(Grid& grid) override;
  void on_grid_pause(Grid& grid) override;

 private:
  using Clock = std::chrono::steady_clock;

  void show(const Grid& grid, Clock::time_point now);
  void erase_line();
  void stop_if_interrupted(const Grid& grid);

  Machine& machine_;
  const bool has_terminal_;
  Clock::time_point next_showing_;
  std::uint64_t launches_ = 0;
  bool line_is_shown_ = false;
};

}  // namespace emulator::record
