#include "checks/insight.hpp"

#include "checks/races/family.hpp"
#include "checks/races/findings.hpp"
#include "checks/unset/bytes.hpp"
#include "checks/unset/shadow_registers.hpp"
#include "engine/machine.hpp"

namespace emulator {
namespace {

Mask unset_in_register(const Frame& frame, const Operand& operand) {
  const unset::Shadow* shadow = unset::shadow_of(frame, operand);
  return shadow != nullptr ? shadow->lanes : 0;
}

Mask unset_in_memory(const Access& access) {
  const unset::Bytes bytes(access);
  Mask lanes = 0;
  for (const unsigned lane : EachLane{bytes.all_set() ? 0 : access.lanes}) {
    if (bytes.any_unset(access.bytes_of(lane))) lanes |= lane_bit(lane);
  }
  return lanes;
}

// A race is reported when its grid ends, and an unset value whenever it is used.
std::vector<Suspect> suspects_in(const Grid& grid) {
  std::vector<Suspect> suspects;
  const races::Member& member = races::member_of(grid.operation);
  grid.attachments.find<races::Findings>()->for_each([&](const races::Race& race) {
    const auto thread = race.later.thread;
    suspects.push_back(
        {{grid.operation.id, member.block_rank_of(thread), member.thread_rank_of(thread)},
         race.address});
  });
  for (const auto& [key, source] : grid.machine.attachments.find<unset::Sources>()->all) {
    if (source.position.operation == grid.operation.id) suspects.push_back({source.position});
  }
  return suspects;
}

}  // namespace

Insight insight_of_checkers() { return {unset_in_register, unset_in_memory, suspects_in}; }

}  // namespace emulator
