#include "checks/races/family.hpp"

#include <algorithm>
#include <utility>

namespace emulator::races {

VectorClock as_clock(const Past& past) {
  VectorClock clock;
  for (const Place last : past.last_places())
    clock.advance(last.chain, static_cast<Time>(last.number));
  return clock;
}

VectorClock::Key Member::key(unsigned sort, std::uint32_t number) const {
  return (family.serial * 4 + sort) << 32 | number;
}

// A member is complete only when its children are, so this covers them too.
bool Member::is_complete_by(const VectorClock& clock) const {
  return place_in_chain != 0 && clock.time_of(chain_key()) >= place_in_chain;
}

bool Member::is_known(const VectorClock& clock, const Stamp& stamp) const {
  if (clock.empty()) return false;
  if (stamp.time < clock.time_of(warp_key(stamp.thread), stamp.lane()) ||
      stamp.time < clock.time_of(block_key(stamp.thread)) || clock.time_of(own_work_key()) != 0) {
    return true;
  }
  return parent != nullptr && is_complete_by(clock);
}

bool Member::comes_after(const Member& earlier) const {
  // Every ancestor on the way keeps the answer, since tail launches can nest without limit. It is
  // kept in the lowest bit of the asker's address.
  const auto asker = reinterpret_cast<std::uintptr_t>(this);
  const Member* top = &earlier;
  while (top->last_answer_ / 2 != asker / 2 && top != parent && top->parent != nullptr &&
         !top->is_complete_by(before)) {
    top = top->parent;
  }
  const std::uintptr_t kept = top->last_answer_;
  const bool is_complete = kept / 2 == asker / 2 ? kept % 2 == 1 : top->is_complete_by(before);
  for (const Member* member = &earlier; member != top->parent; member = member->parent) {
    member->last_answer_.store(asker + (is_complete ? 1 : 0), std::memory_order_relaxed);
  }
  return is_complete;
}

void Family::start(Member& member, const Operation& operation) {
  for (const Operation* predecessor : operation.predecessors) {
    Member& earlier = member_of(*predecessor);
    member.before.join(earlier.before);
    member.before.advance(earlier.chain_key(), earlier.place_in_chain);
    if (member.place_in_chain != 0 || !std::exchange(earlier.ends_chain, false)) continue;
    member.chain = earlier.chain;
    member.place_in_chain = earlier.place_in_chain + 1;
  }
  if (member.place_in_chain == 0) {
    member.chain = ++chains_;
    member.place_in_chain = 1;
  }
  if (member.parent != nullptr) member.before.join(member.parent->before);
  if (operation.is_tail_launch) member.before.advance(member.parent->own_work_key(), 1);
}

void Family::give_threads(Member& member, const Launch* launch) {
  if (launch != nullptr) {
    member.grid = launch->grid;
    member.block = launch->block;
    member.block_stride = launch->warps_per_block() * warp_size;
    member.thread_count = launch->grid.count() * member.block_stride;
  }
  member.first_thread = std::exchange(next_thread_, next_thread_ + member.thread_count);
  by_thread_.push_back(&member);
}

const Member& Family::member_with(std::uint32_t thread) const {
  const auto after = std::ranges::upper_bound(by_thread_, thread, {}, &Member::first_thread);
  return **(after == by_thread_.begin() ? after : after - 1);
}

}  // namespace emulator::races
