#pragma once

#include "engine/access.hpp"

namespace emulator {

// Explains what would make a kernel fail or hang on a GPU. It works even with checking off.
class FaultReporter : public Observer {
 public:
  void on_bad_access(const BadAccess& access) override;
  void on_bad_free(Warp& warp, const Instruction& instruction, unsigned lane,
                   std::uint64_t address) override;
  void on_stack_overflow(Warp& warp, const Instruction& instruction, unsigned lane) override;
  void on_lane_not_in_mask(Warp& warp, const Instruction& instruction, unsigned lane,
                           Mask mask) override;
  void on_block_stuck(Block& block) override;
  void on_deadlock(Grid& grid) override;
};

}  // namespace emulator
