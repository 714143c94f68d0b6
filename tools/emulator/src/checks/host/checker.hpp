// The host-access checker. Work runs as soon as it is enqueued, so a host that forgets to wait
// would still see the right values. Instead, the pages that work has touched stay protected until
// the host has waited for it. At a fault, the race checker says whether that very byte races.
#pragma once

#include <atomic>
#include <set>
#include <vector>

#include "checks/host/guard.hpp"
#include "checks/host/signals.hpp"
#include "checks/races/checker.hpp"

namespace emulator::host {

class HostAccessChecker : public Observer, public FaultJudge {
 public:
  // With no race checker, it explains only the faults that a card would have too.
  HostAccessChecker(Machine& machine, races::RaceChecker* races);

  void on_allocate(Allocation& memory) override;
  void on_release(Allocation& memory) override;
  void on_operation_start(Operation& operation) override;
  void on_grid_pause(Grid& grid) override { protect_footprints_of(grid.operation); }
  void on_operation_end(Operation& operation) override;
  void on_host_wait() override;

  Verdict judge_fault(std::uint64_t address, Touch touch, const Origin& origin) override;
  void end_step(std::uint64_t address) override;

  // Linux would fail on a protected page, with no fault. So a buffer is checked and opened before
  // it is handed over, and its ends stay open until it is taken back. These lock the machine.
  [[nodiscard]] bool may_be_watched(std::uint64_t address) const {
    return address >= lowest_ && address < highest_;
  }
  void lend_to_system(Range addresses, Touch touch);
  void take_back(Range addresses);

 private:
  // A page that was opened for a host function, and is to be protected again after it.
  struct Loan {
    AllocationPointer memory;
    Range bytes;
    Allowed before;
  };

  Guard& watch(Allocation& memory);
  void for_each_registered(void (Guard::*action)());
  void protect_footprints_of(const Operation& operation);
  [[nodiscard]] bool is_closed_by_a_kernel(const Allocation& memory) const;
  [[nodiscard]] bool races_with_host(const Allocation& memory, Range bytes, Touch touch) const;
  bool check(const Allocation& memory, Range bytes, Touch touch, const Origin& origin);
  void open_page(Allocation& memory, std::uint64_t index, Allowed allowed);

  Machine& machine_;
  races::RaceChecker* races_;
  const bool may_protect_;
  std::set<Allocation*> watched_;  // of which some pages may be protected
  unsigned operations_running_ = 0;
  std::vector<Loan> loans_;
  std::atomic<std::uint64_t> lowest_ = UINT64_MAX, highest_ = 0;  // of what the host can reach

  // For LAB_CONCURRENT_MANAGED_ACCESS=0.
  std::set<Allocation*> managed_;
  std::map<std::uint32_t, std::shared_ptr<const Operation>>
      unwaited_kernels_;  // the last on each chain
};

}  // namespace emulator::host
