#pragma once

#include "engine/machine.hpp"
#include "profile/estimate/constants.hpp"

namespace emulator::profile {

// Gives calls, copies, memsets, prefetches and the host's page faults their times on the virtual
// clock.
class CopyTimer : public Observer {
 public:
  CopyTimer(Machine& machine, const Constants& constants);

  void on_transfer(const Transfer& transfer) override;
  void on_prefetch(Operation& operation, Allocation& managed, Range bytes, bool to_device) override;
  void on_timestamp() override;

 private:
  Machine& machine_;
  const Constants& constants_;
};

}  // namespace emulator::profile
