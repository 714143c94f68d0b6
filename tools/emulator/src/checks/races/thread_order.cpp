// Barriers, warp operations and fences. flags.cpp and barrier_objects.cpp have the rest of
// BlockOrder.
#include "checks/races/thread_order.hpp"

#include <algorithm>
#include <utility>

#include "checks/races/shared_history.hpp"

namespace emulator::races {
namespace {

// The lanes that have arrived at the barrier and wait there, as those at bar.arrive do not.
Mask waiting_at(const Warp& warp, unsigned barrier) {
  Mask waiting = 0;
  for (const Path& path : warp.waiting) waiting |= path.lanes;
  return waiting & warp.block.barriers[barrier].lanes[warp.index];
}

}  // namespace

void Clocks::join(const Clocks& other) {
  for (const auto clock :
       {&Clocks::observed, &Clocks::acquired, &Clocks::from_block, &Clocks::counted,
        &Clocks::fenced_for_block, &Clocks::fenced_for_device}) {
    (this->*clock).join(other.*clock);
  }
  if (other.flag_time > flag_time) {
    std::tie(flag_line, flag_time, flag) = std::tie(other.flag_line, other.flag_time, other.flag);
  }
  if (other.narrow_fence) narrow_fence = other.narrow_fence;
}

// The times that the last block left behind are earlier than any that will be asked about.
void BlockOrder::start(const Block& block) {
  first_thread_ = member_.first_thread + block.rank * member_.block_stride;
  if (now_ > Gap::never / 2) {
    now_ = 0;
    std::ranges::fill(warps_, WarpOrder{});
    for (const auto& region : block.shared) region->attachments.erase<SharedHistory>();
  }
  barrier_ = ++now_;
  if (!std::exchange(has_knowledge_, false)) return;
  for (WarpOrder& warp : warps_) warp.knowledge.reset();
  arrived_.clear();
  released_.clear();
  barrier_objects_.clear();
  cached_lines_.clear();
}

Knowledge& BlockOrder::edit(unsigned warp) {
  has_knowledge_ = true;
  return own_copy(warps_[warp].knowledge);
}

// For each lane of the warp, the time up to which any of `lanes` knows its accesses.
Lanes<Time> BlockOrder::times_known_to(unsigned warp, Mask lanes) {
  const WarpOrder& order = warps_[warp];
  const PartialMeetings* partly = order.knowledge ? order.knowledge->meetings.get() : nullptr;
  Lanes<Time> times;
  times.fill(order.synced);
  ++now_;
  for (const unsigned lane : EachLane{lanes}) {
    for (unsigned other = 0; partly != nullptr && partly->synced && other < warp_size; ++other) {
      times[other] = std::max(times[other], (*partly->synced)[lane][other]);
    }
    times[lane] = now_;
  }
  return times;
}

VectorClock BlockOrder::snapshot(unsigned warp, Mask lanes) {
  const Lanes<Time> times = times_known_to(warp, lanes);
  const Clocks& clocks = edit(warp).clocks;
  VectorClock clock = clocks.observed;
  clock.join(member_.before);
  clock.advance(member_.block_key(first_thread_), barrier_);
  clock.advance(member_.warp_key(first_thread_ + warp * warp_size), times);
  return clock;
}

void BlockOrder::acquire(unsigned warp, const VectorClock& clock) {
  Clocks& clocks = edit(warp).clocks;
  const bool were_equal = clocks.acquired == clocks.observed;
  clocks.observed.join(clock);
  if (were_equal) {
    clocks.acquired = clocks.observed;
  } else {
    clocks.acquired.join(clock);
  }
}

void BlockOrder::arrive_at_barrier(const Warp& warp, unsigned barrier, Mask lanes) {
  const VectorClock before = snapshot(warp.index, lanes);
  Clocks& all = arrived_[barrier];
  all.join(edit(warp.index).clocks);
  all.observed.join(before);
  all.acquired.join(before);
}

// A fence before a barrier counts for all who leave it, as it does on the hardware.
void BlockOrder::complete_barrier(const Block& block, unsigned barrier) {
  if (holds_whole_block(block, barrier)) {
    barrier_ = ++now_;
    if (!has_knowledge_) return;
    Clocks all;
    for (const WarpOrder& warp : warps_) {
      if (warp.knowledge) all.join(warp.knowledge->clocks);
    }
    if (all.flag_time == 0 && all.observed.empty() && all.fenced_for_block.empty()) return;
    for (unsigned warp = 0; warp < warps_.size(); ++warp) edit(warp).clocks = all;
    return;
  }
  for (const Warp& warp : block.warps) {
    if (const Mask lanes = waiting_at(warp, barrier))
      arrive_at_barrier(warp, barrier, lanes | (warp.present & ~warp.live));
  }
  for (const Warp& warp : block.warps) {
    if (waiting_at(warp, barrier) != 0) edit(warp.index).clocks = arrived_[barrier];
  }
  arrived_.erase(barrier);
}

void BlockOrder::meet_in_warp(const WarpOperation& meeting) {
  const Warp& warp = meeting.warp;
  const Mask lanes = meeting.mask & warp.present;  // with those that have ended
  const bool is_sync = meeting.opcode == Opcode::bar;
  if (lanes == warp.present) {
    (is_sync ? warps_[warp.index].synced : warps_[warp.index].exchanged) = ++now_;
    return;
  }
  PartialMeetings& partly = own_copy(edit(warp.index).meetings);
  partly.last = ++now_;
  if (is_sync) {
    const Lanes<Time> times = times_known_to(warp.index, lanes);
    Lanes<Lanes<Time>>& synced = own_copy(partly.synced);
    for (const unsigned lane : EachLane{lanes}) synced[lane] = times;
  } else {
    for (const unsigned lane : EachLane{lanes}) partly.exchanged[lane] = now_;
  }
}

void BlockOrder::take_snapshot(Clocks& clocks, const Warp& warp, const Instruction& instruction,
                               Mask lanes) {
  VectorClock before = snapshot(warp.index, lanes);
  before.join(clocks.fenced_for_block);
  clocks.fenced_for_block = before;
  const bool is_narrow = instruction.memory.scope == Scope::block;
  if (!is_narrow) clocks.fenced_for_device = before;
  clocks.narrow_fence = is_narrow ? instruction.line : SourceLine{};
}

void BlockOrder::fence(const Warp& warp, const Instruction& instruction, Mask lanes) {
  const MemoryEffect& effect = instruction.memory;
  Knowledge& knowledge = edit(warp.index);
  Clocks& clocks = knowledge.clocks;
  if (effect.releases()) take_snapshot(clocks, warp, instruction, lanes);
  if (!effect.acquires()) return;
  const bool is_narrow = effect.scope == Scope::block;
  if (is_narrow) {
    clocks.acquired.join(clocks.from_block);
  } else {
    clocks.acquired = clocks.observed;
  }
  clocks.from_block = {};
  if (!knowledge.lock) return;
  Gap& gap = knowledge.lock->gap;
  gap.fenced_for_block = std::min(gap.fenced_for_block, ++now_);
  if (!is_narrow) gap.fenced_for_device = std::min(gap.fenced_for_device, now_);
}

}  // namespace emulator::races
