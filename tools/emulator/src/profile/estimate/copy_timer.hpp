#pragma once

#include "engine/machine.hpp"
#include "profile/estimate/constants.hpp"

namespace emulator::profile {

// Gives calls, copies, memsets and prefetches their times on the virtual clock.
class CopyTimer : public Observer {
 public:
  CopyTimer(Machine& machine, const Constants& constants);

  void on_transfer(const Transfer& transfer) override;
  void on_prefetch(Operation& operation, Allocation& managed, Range bytes, bool to_device) override;

 private:
  const Constants& constants_;
};

}  // namespace emulator::profile
