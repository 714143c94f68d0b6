#pragma once

#include <optional>

#include "engine/endless_loop.hpp"
#include "engine/repeats.hpp"
#include "engine/scheduler.hpp"

namespace emulator {

// One launch of a kernel, from its start to its end.
class KernelRun : public Activity {
 public:
  KernelRun(Machine& machine, const Launch& launch, Work& work);

  // A kernel that polls may be waiting for the host or for another kernel, so it stops now and
  // then.
  Progress advance() override;
  [[nodiscard]] const EndlessLoop* endless_loop() const override {
    return loop_ ? &*loop_ : nullptr;
  }
  void declare_deadlock() override;

 private:
  Progress run_rounds();
  bool is_stuck();

  Work& work_;
  Grid grid_;
  Rounds rounds_{grid_};
  Repeats::Recording recording_;
  bool has_started_ = false;

  // Since a block last started or ended.
  struct Lull {
    std::uint64_t blocks = 0;  // started and ended, at its beginning
    std::uint64_t first_work = 0;
    std::uint64_t spinning_rounds = 0;
    unsigned searches = 0;  // for an endless loop
  } lull_;
  std::optional<EndlessLoop> loop_;
};

// Runs the launch, or takes its results from an earlier one. Null in the second case.
std::unique_ptr<Activity> start_kernel(Machine& machine, const Launch& launch, Work& work);

}  // namespace emulator
