#include "checks/races/shared_history.hpp"

namespace emulator::races {
namespace {

std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  const __uint128_t product =
      static_cast<__uint128_t>(a ^ 0xa0761d6478bd642f) * (b ^ 0xe7037ed1a0b428db);
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

}  // namespace

// Threads are counted from the block's first, and times from the barrier.
std::uint64_t SharedHistory::hash_of_list(const BlockOrder& order) const {
  const Accessor first = order.accessor(0, {});
  const auto since_barrier = [&](Time time) {
    return std::uint64_t{std::max(time, first.barrier) - first.barrier};
  };
  std::uint64_t hash = 0;
  for (const Listed& listed : list_) {
    const std::uint64_t who = std::uint64_t{listed.stamp.what.instruction()} << 40 |
                              std::uint64_t{listed.stamp.thread - first.stamp.thread} << 24 |
                              listed.start;
    const std::uint64_t when = since_barrier(listed.stamp.time) << 42 ^
                               since_barrier(listed.synced) << 21 ^ since_barrier(listed.exchanged);
    hash = mix(hash + when, mix(shapes_[listed.shape].hash, who));
  }
  return hash;
}

bool SharedHistory::check_list(const BlockOrder& order, const Roles& roles, Findings& findings) {
  const History history{shadow_, roles, findings};
  Accessor then = order.accessor(0, {});
  then.knowledge = nullptr;
  bool has_conflict = false;
  for (const Listed& listed : list_) {
    then.stamp = listed.stamp;
    then.synced = listed.synced;
    then.exchanged = listed.exchanged;
    then.observes = roles[listed.stamp.what.instruction()].observes;
    has_conflict |=
        history.check(Touch(region_, shapes_[listed.shape], listed.start, listed.changed), then);
  }
  list_.clear();
  is_checking_ = true;
  return has_conflict;
}

void SharedHistory::check(const Access& access, const Accessor& accessor, const BlockOrder& order,
                          const Roles& roles, Findings& findings) {
  if (!is_checking_) check_list(order, roles, findings);
  History{shadow_, roles, findings}.check(Touch(access), accessor);
}

void SharedHistory::settle(bool is_over, const BlockOrder& order, const Roles& roles,
                           Findings& findings, CleanLists& clean) {
  if (has_mixture_ && !list_.empty()) {
    const std::uint64_t hash = hash_of_list(order);
    if (!clean.holds(hash) && !check_list(order, roles, findings)) clean.add(hash);
  }
  if (!is_over) return;
  list_.clear();
  has_mixture_ = is_checking_ = false;
  shapes_.trim();
}

}  // namespace emulator::races
