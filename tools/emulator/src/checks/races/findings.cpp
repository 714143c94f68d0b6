#include "checks/races/findings.hpp"

#include <algorithm>
#include <utility>

namespace emulator::races {
namespace {

// A race that reaches across blocks needs another fix than one within a block, and that fix mends
// both. So it is the one to show. Otherwise it is the first that a run in order would meet.
bool says_more(const Race& a, const Race& b) {
  const auto rank = [](const Race& race) {
    const bool is_plain_collision = race.lanes_collide && race.span == Race::Span::warp;
    return std::tuple(race.is_benign, !race.breaks_promise, !is_plain_collision,
                      -static_cast<int>(race.span), race.later.warp(),
                      race.later.what.instruction(), race.later.thread, race.address,
                      race.earlier.thread, race.earlier.what.instruction());
  };
  return rank(a) < rank(b);
}

}  // namespace

void Findings::add(Race race, const Region& region, const Accessor& accessor) {
  using enum Race::Span;
  race.span = race.earlier.warp() == race.later.warp()           ? warp
              : accessor.is_in_block(race.earlier)               ? block
              : accessor.member->has_thread(race.earlier.thread) ? grid
                                                                 : family;
  const std::lock_guard lock(lock_);
  const auto [place, is_new] = by_instructions_.try_emplace(
      {race.earlier.what.instruction(), race.later.what.instruction()});
  if (!is_new && !says_more(race, place->second)) return;

  race.region = &region;
  if (Allocation* allocation = as_allocation(region)) race.owner = allocation->shared_from_this();
  if (const Knowledge* knowledge = accessor.knowledge) {
    const Clocks& clocks = knowledge->clocks;
    if (race.span > block || clocks.flag_time >= accessor.barrier ||
        race.relation != Relation::unordered) {
      race.flag_line = clocks.flag_line;
    }
    race.narrow_fence = clocks.narrow_fence;
    race.is_under_lock = knowledge->lock && knowledge->lock->last_holders_gap;
    if (race.relation == Relation::holder_had_no_fence && knowledge->lock &&
        knowledge->lock->last_holders_gap)
      race.flag_line = knowledge->lock->last_holders_gap->line;
  }
  place->second = std::move(race);
}

std::vector<Race> Findings::take_all() {
  std::vector<Race> races;
  for (auto& [instructions, race] : std::exchange(by_instructions_, {}))
    races.push_back(std::move(race));
  std::ranges::sort(races, says_more);
  return races;
}

}  // namespace emulator::races
