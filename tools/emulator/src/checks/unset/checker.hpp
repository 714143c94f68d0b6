// Finds values that nothing wrote, or that are undefined. Copying one is no fault, since a struct
// may hold padding. So they are followed through registers and memory, and reported when one
// decides a branch or an address, or when a result that depends on one reaches the host.
#pragma once

#include "engine/observer.hpp"

namespace emulator {
class Machine;
}

namespace emulator::unset {

class UnsetValueChecker : public Observer {
 public:
  explicit UnsetValueChecker(Machine& machine);

  void on_allocate(Allocation& memory) override;
  void on_transfer(const Transfer& transfer) override;
  void on_commit(Grid& grid, std::span<Journal* const> journals, Shard shard) override;
  void on_merge(Grid& grid, Journal& journal) override;
  void on_grid_pause(Grid& grid) override;

  void on_block_start(Block& block) override;
  void on_call(Warp& warp, Frame& callee, Mask lanes) override;
  void on_instruction(Warp& warp, const Instruction& instruction, Mask reached,
                      Mask lanes) override;
  void on_access(const Access& access) override;
  [[nodiscard]] bool hears_accesses_in(Space space) const override {
    return space != Space::param && space != Space::constant;
  }
  void on_division_by_zero(Warp& warp, const Instruction& instruction, Mask lanes) override;
  void on_warp_operation(const WarpOperation& operation) override;

 private:
  Machine& machine_;
};

}  // namespace emulator::unset
