// The race checker. Two accesses race if they touch the same byte, one of them writes, they are not
// both atomic, and neither happens before the other. That depends on the program's synchronization
// and not on its results, so a race is found although the emulator's threads never overlap.
//
// Within one of the host's operations, thread_order.hpp and family.hpp follow what happens before
// what, shadow.hpp remembers each thread's accesses, and history.cpp compares each new one with
// them. Between operations, footprints.hpp does it all.
#pragma once

#include "checks/races/footprints.hpp"
#include "checks/races/shared_history.hpp"
#include "checks/races/thread_order.hpp"
#include "engine/observer.hpp"

namespace emulator::races {

class RaceChecker : public Observer {
 public:
  explicit RaceChecker(Machine& machine);

  // What an access by the host, or by the host function that this thread runs, would race with.
  struct Conflict {
    const Mark* mark;
    std::uint64_t index;
  };
  [[nodiscard]] std::optional<Conflict> find_conflict_with_host(const Allocation& memory,
                                                                Range bytes, bool writes) const;
  // The host has read these bytes, and so knows what kernels released there.
  void acquire_for_host(const Allocation& memory, Range bytes);

  void on_allocate(Allocation& memory) override { Footprints::add_allocation(memory); }
  void on_release(Allocation& memory) override { footprints_.remove_allocation(memory); }
  void on_enqueue(Operation& operation) override;
  void on_device_enqueue(Operation& child, Warp& warp, unsigned lane) override;
  void on_operation_start(Operation& operation) override;
  void on_operation_complete(Operation& operation) override;
  void on_host_wait() override;
  void on_transfer(const Transfer& transfer) override;
  void on_allocate_in_stream(Operation& operation, Allocation& memory) override;
  void on_free_in_stream(Operation& operation, Allocation& memory) override;
  void on_repeat_offered(const Operation& operation, const Operation& earlier,
                         bool& is_refused) override;
  void on_repeat(Operation& operation, const Operation& earlier) override {
    footprints_.repeat(operation, earlier);
  }

  void on_grid_start(Grid& grid) override;
  void on_grid_resume(Grid& /*grid*/) override { ++resumptions_; }
  void on_commit(Grid& grid, std::span<Journal* const> journals, Shard shard) override;
  void on_merge(Grid& grid, Journal& journal) override;
  void on_grid_pause(Grid& grid) override;

  void on_block_start(Block& block) override { order_of(block).start(block); }
  void on_barrier_arrive(Warp& warp, unsigned barrier, Mask lanes) override {
    order_of(warp.block).arrive_at_barrier(warp, barrier, lanes);
  }
  void on_barrier(Block& block, unsigned barrier) override;
  void on_block_end(Block& block) override { settle_shared_memory(block, true); }
  void on_warp_operation(const WarpOperation& meeting) override {
    order_of(meeting.warp.block).meet_in_warp(meeting);
  }
  void on_barrier_step(const BarrierStep& step) override { order_of(step.warp.block).follow(step); }
  void on_fence(Warp& warp, const Instruction& instruction, Mask lanes) override {
    order_of(warp.block).fence(warp, instruction, lanes);
  }
  void on_device_free(Warp& warp, const Instruction& instruction, unsigned lane,
                      Allocation& memory) override;
  void on_access(const Access& access) override;
  [[nodiscard]] bool hears_accesses_in(Space space) const override {
    return space == Space::global || space == Space::constant || space == Space::shared;
  }

 private:
  struct Site;
  class Sites;

  void settle_shared_memory(const Block& block, bool is_over);
  void check_global(const Access& access, const Role& role, What what, BlockOrder& order);
  Site enter(const Access& access, What what);
  void check_rivals(const Access& access, const Site& site, const Accessor& accessor) const;
  void check_operation(Operation& operation, const Rows& rows, std::uint32_t traits);

  Machine& machine_;
  Roles roles_;
  Footprints footprints_;
  CleanLists clean_lists_;
  VectorClock acquired_by_host_;  // from flags that kernels wrote
  std::uint64_t resumptions_ = 0;
};

}  // namespace emulator::races
