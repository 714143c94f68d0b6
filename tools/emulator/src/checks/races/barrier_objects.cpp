// Barrier objects: what came before the arrivals of a phase comes before all who see it complete.
#include "checks/races/thread_order.hpp"

namespace emulator::races {

void BlockOrder::follow(const BarrierStep& step) {
  using enum BarrierStep::Kind;
  has_knowledge_ = true;
  Phases& phases = barrier_objects_[step.address];
  if (step.kind == start) phases = {};
  // Matrix instructions keep a warp together, so one lane often arrives for all with no __syncwarp.
  const Warp& warp = step.warp;
  const bool is_for_warp = step.kind == arrive && warp.block.grid.reach.has_matrices;
  if (step.kind == arrive || step.kind == track_bulk_copy)
    phases.current.join(snapshot(warp.index, is_for_warp ? warp.present : step.lanes));
  if (step.kind == end_phase) phases.complete = phases.current;
  if (step.kind == pass) acquire(warp.index, phases.complete);
}

}  // namespace emulator::races
