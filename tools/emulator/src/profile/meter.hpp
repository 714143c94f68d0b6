#pragma once

#include "engine/machine.hpp"
#include "profile/measurement.hpp"

namespace emulator::profile {

// Counts what each launch does, and estimates its time, once it has been installed.
class Meter : public Observer {
 public:
  // There is at most one, and a program that asks for no profile and no times has none.
  static Meter& of(Machine& machine);

  explicit Meter(Machine& machine);

  [[nodiscard]] const Constants& constants() const { return plans_.constants; }
  void empty_the_caches() { l2_.clear(); }
  unsigned profiles = 0;  // that are listening

  void on_allocate(Allocation& allocation) override { L2Cache::add_allocation(allocation); }
  void on_transfer(const Transfer& transfer) override;
  void on_repeat_offered(const Operation& operation, const Operation& earlier,
                         bool& is_refused) override;
  void on_repeat(Operation& operation, const Operation& earlier) override;
  void on_grid_start(Grid& grid) override;
  void on_commit(Grid& grid, std::span<Journal* const> journals, Shard shard) override;
  void on_merge(Grid& grid, Journal& journal) override;
  void on_grid_end(Grid& grid) override;
  void on_block_start(Block& block) override;
  void on_block_end(Block& block) override;
  void on_barrier(Block& block, unsigned barrier) override;
  void on_stretch(Warp& warp, const Stretch& stretch) override;
  void on_access(const Access& access) override;
  [[nodiscard]] bool hears_accesses_in(Space space) const override { return space != Space::param; }

 private:
  Plans plans_;
  L2Cache l2_{plans_.constants};
};

}  // namespace emulator::profile
