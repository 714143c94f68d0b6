#pragma once

#include "engine/access.hpp"

namespace emulator {

// All `extern __shared__` arrays start at the same address. This warns when a kernel reads through
// one of them what it last wrote through another. It listens only during kernels that have several.
class SharedAliasChecker : public Observer {
 public:
  void on_grid_start(Grid& grid) override;
  void on_grid_resume(Grid& grid) override { on_grid_start(grid); }
  void on_grid_pause(Grid& grid) override;

 private:
  struct Listener : Observer {
    void on_block_start(Block& block) override;
    void on_access(const Access& access) override;
    [[nodiscard]] bool hears_accesses_in(Space space) const override {
      return space == Space::shared;
    }
  } listener_;
  bool is_listening_ = false;
};

}  // namespace emulator
