#pragma once

#include <algorithm>

#include "engine/operation.hpp"

namespace emulator {

// The time that the program would have taken so far on the card, in seconds. It has nothing to do
// with how long the emulation takes.
class VirtualClock {
 public:
  // The host makes a call. Returns the earliest time at which its work can start.
  double enqueue(const Operation& /*operation*/) { return host_ += 1e-6; }
  // Sets when the operation ends, now that its duration is known.
  static void place(Operation& operation) {
    operation.ends_at = operation.starts_at + operation.duration;
  }
  void wait_until(double time) { host_ = std::max(host_, time); }

 private:
  double host_ = 0;
};

}  // namespace emulator
