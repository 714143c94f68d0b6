#pragma once

#include <algorithm>
#include <array>

#include "engine/operation.hpp"

namespace emulator {

// The time that the program would have taken so far on the card, in seconds. It has nothing to do
// with how long the emulation takes, and the host's own work takes none of it.
class VirtualClock {
 public:
  [[nodiscard]] double now() const { return host_; }
  // The host learns a little late that the device has finished.
  void wait_until(double time) { host_ = std::max(host_, time + wake_seconds); }
  void stall_host(double seconds) { host_ += seconds; }
  // The host makes a call that enqueues work.
  void make_call(bool is_launch) { host_ += is_launch ? launch_seconds : call_seconds; }

  // Sets when the operation starts and ends, now that its duration is known. An engine takes the
  // host's operations in turn, though several that each need only a part of it overlap.
  void place(Operation& operation) {
    const double busy = operation.duration * operation.share_of_engine;
    operation.ends_at = operation.starts_at + operation.duration;
    if (operation.engine == Operation::Engine::none) return;
    double& free_at = free_at_[static_cast<std::size_t>(operation.engine)];
    if (operation.parent == nullptr) operation.starts_at = std::max(operation.starts_at, free_at);
    free_at = (operation.parent == nullptr ? operation.starts_at : free_at) + busy;
    operation.ends_at = std::max(operation.starts_at + operation.duration, free_at);
  }

  double launch_seconds = 0, call_seconds = 0, wake_seconds = 0;
  double timestamp_seconds = 0;  // for the device to note an event's time

 private:
  double host_ = 0;
  std::array<double, 4> free_at_{};
};

}  // namespace emulator
