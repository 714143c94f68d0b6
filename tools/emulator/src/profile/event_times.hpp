#pragma once

#include <set>

#include "profile/meter.hpp"
#include "support/text.hpp"

namespace emulator::profile {

// On the machine of a program that profiles itself, and so need not be told what its times are.
struct KnowsOfEstimates {};

// Starts the estimates when the program makes an event that can be timed, and tells whoever reads
// its times what they are.
class EventTimes : public Observer {
 public:
  explicit EventTimes(Machine& machine) : machine_(machine) {}

  void on_times_wanted() override {
    if (constants_ == nullptr) constants_ = &Meter::of(machine_).constants();
  }

  void on_operation_end(Operation& operation) override {
    if (constants_ != nullptr && operation.kind == Operation::Kind::library)
      left_out_.insert(operation.name);
  }
  void on_grid_start(Grid& grid) override {
    has_debug_code_ |= grid.launch.kernel->module->target.is_for_debugger;
  }

  void on_time_read() override {
    if (machine_.attachments.find<KnowsOfEstimates>() != nullptr) return;
    const std::string accuracy =
        has_debug_code_ ? "They mean little here, since the kernels were built with -G"
        : constants_->is_measured
            ? fmt::format("The median error on such a card is {:.0f}%",
                          100 * constants_->median_error)
            : "They rest on its published specifications, and were not verified on such a card";
    say_once(fmt::format("the times from events are the emulator's estimates for the {}. {}",
                         machine_.card.name, accuracy));
    for (const std::string& name : std::exchange(left_out_, {}))
      say_once(fmt::format("the time of {} is not estimated, and counts as 0", name));
  }

 private:
  void say_once(const std::string& text) {
    if (said_.insert(text).second) machine_.sink.remark(text);
  }

  Machine& machine_;
  const Constants* constants_ = nullptr;
  bool has_debug_code_ = false;
  std::set<std::string> left_out_, said_;
};

}  // namespace emulator::profile
