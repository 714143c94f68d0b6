#pragma once

#include <string>

#include "engine/machine.hpp"
#include "record/scalars.hpp"
#include "record/selection.hpp"
#include "record/stepper.hpp"

namespace emulator::record {

// Prints the steps of one warp or thread: each source line, its active lanes, its loads and stores,
// and with -G the variables that it changes.
class Tracer : public StepObserver<Tracer> {
 public:
  Tracer(Machine& machine, const Insight& insight);

  void on_repeat_offered(const Operation& /*operation*/, const Operation& /*earlier*/,
                         bool& is_refused) override {
    is_refused |= launches_ < selection_.launch.value_or(1);
  }
  void on_grid_start(Grid& grid) override;
  void on_round_end(Grid& grid) override { flush_steps(grid); }
  void on_grid_pause(Grid& grid) override { flush_steps(grid); }
  void on_block_start(Block& block) override;
  void on_program_end(std::optional<int> status) override;

 private:
  // `first` is the offset of the values' first byte, counted like the scalar's.
  [[nodiscard]] std::string text_in(const Values& values, unsigned lane, const Scalar& scalar,
                                    std::int64_t first) const;
  void print_arguments();
  void print_step(const Step& step);
  void print_change(const Change& change, Mask active);
  void print_touch(const Touch& touch);
  void print(const std::string& text);

  Machine& machine_;
  const Insight insight_;
  const Selection selection_;
  std::uint64_t launches_ = 0;
  std::shared_ptr<LaunchNames> names_;  // of the chosen launch
  Mask lanes_ = all_lanes;
  std::uint64_t printed_ = 0;
  bool has_printed_step_ = false;
};

}  // namespace emulator::record
