// The checker of asynchronous copies.
//
// The race checker takes a copy to be made at once, by the thread that starts it. But a copy goes
// on until that thread has waited for it, or a barrier object that tracks it has ended its phase.
// And it is complete only for the threads that come after such a wait. This reports all other uses
// of its target, and all other writes to its source.
#pragma once

#include "engine/observer.hpp"

namespace emulator::copies {

class CopyChecker : public Observer {
 public:
  void on_grid_start(Grid& grid) override { listen_if_needed(grid); }
  void on_grid_resume(Grid& grid) override { listen_if_needed(grid); }
  void on_grid_pause(Grid& grid) override;

 private:
  // Other kernels pay nothing for it.
  struct Listener : Observer {
    void on_block_start(Block& block) override;
    void on_block_end(Block& block) override;
    void on_copy_step(const CopyStep& step) override;
    void on_barrier_step(const BarrierStep& step) override;
    void on_access(const Access& access) override;
    [[nodiscard]] bool hears_accesses_in(Space space) const override {
      return space == Space::shared || space == Space::global;
    }
    bool has_bulk_stores = false;
  };

  void listen_if_needed(Grid& grid);

  Listener listener_;
  bool is_listening_ = false;
};

}  // namespace emulator::copies
