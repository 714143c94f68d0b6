#include "checks/races/accessor.hpp"

namespace emulator::races {

bool Accessor::warp_orders(const Stamp& earlier, unsigned lane) const {
  const PartialMeetings* partly = knowledge != nullptr ? knowledge->meetings.get() : nullptr;
  if (earlier.time < synced) return true;
  if (partly != nullptr && partly->synced && earlier.time < (*partly->synced)[lane][earlier.lane()])
    return true;
  // A shuffle orders no memory, but what a lane loaded has arrived by the time that it takes part.
  if (earlier.what.has(What::writes)) return false;
  return earlier.time < exchanged ||
         (partly != nullptr &&
          earlier.time < std::min(partly->exchanged[lane], partly->exchanged[earlier.lane()]));
}

bool Accessor::was_in_gap(const Stamp& earlier) const {
  if (!knowledge->lock || !knowledge->lock->last_holders_gap) return false;
  const Gap& gap = *knowledge->lock->last_holders_gap;
  return gap.family == member->family.serial && gap.thread == earlier.thread &&
         earlier.time >= gap.taken &&
         earlier.time < (is_in_block(earlier) ? gap.fenced_for_block : gap.fenced_for_device);
}

Relation Accessor::distant_relation_to(const Stamp& earlier, unsigned lane) const {
  if (earlier.warp() == stamp.warp() && warp_orders(earlier, lane)) return Relation::ordered;
  const Member& owner =
      member->has_thread(earlier.thread) ? *member : member->family.member_with(earlier.thread);
  if (&owner != member && (member->comes_after(owner) || owner.is_known(member->before, earlier))) {
    return Relation::ordered;
  }
  if (knowledge == nullptr) return Relation::unordered;

  const Clocks& clocks = knowledge->clocks;
  if (!owner.is_known(clocks.observed, earlier)) return Relation::unordered;
  if (clocks.acquired == clocks.observed || owner.is_known(clocks.acquired, earlier)) {
    return was_in_gap(earlier) ? Relation::holder_had_no_fence : Relation::ordered;
  }
  if (knowledge->lock && knowledge->lock->last_holders_gap) return Relation::reader_has_no_fence;
  // NVIDIA's own last-block pattern has no second fence. It works since nothing is cached yet.
  const bool is_safe =
      !may_be_stale || (!has_lane(cached_lanes, lane) && owner.is_known(clocks.counted, earlier));
  return is_safe ? Relation::ordered : Relation::reader_has_no_fence;
}

VectorClock Accessor::clock() const {
  VectorClock known = member->before;
  if (knowledge == nullptr) return known;
  known.join(may_be_stale ? knowledge->clocks.acquired : knowledge->clocks.observed);
  if (cached_lanes == 0) known.join(knowledge->clocks.counted);
  return known;
}

}  // namespace emulator::races
