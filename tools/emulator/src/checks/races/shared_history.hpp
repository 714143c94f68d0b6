#pragma once

#include <atomic>
#include <vector>

#include "checks/races/history.hpp"
#include "checks/races/shape_pool.hpp"
#include "checks/races/thread_order.hpp"

namespace emulator::races {

// The hashes of some lists of accesses that have been checked, and that had no conflict. Any thread
// may use it. It only saves time, so it does not matter which it happens to hold.
class CleanLists {
 public:
  [[nodiscard]] bool holds(std::uint64_t hash) const {
    return hashes_[hash % hashes_.size()].load(std::memory_order_relaxed) == hash;
  }
  void add(std::uint64_t hash) {
    hashes_[hash % hashes_.size()].store(hash, std::memory_order_relaxed);
  }

 private:
  std::array<std::atomic<std::uint64_t>, 4096> hashes_{};
};

// The accesses to one __shared__ variable since the last barrier.
//
// They are only listed, and few lists need checking. Most are all loads, or all atomics, and so
// cannot race. And most others are the same, block after block, as one that has been checked.
class SharedHistory {
 public:
  explicit SharedHistory(const Region& region) : region_(region), shadow_(region) {}

  // Returns false if the access must be checked now, since what orders it cannot be listed.
  [[gnu::always_inline]] bool defer(const Access& access, What what, const BlockOrder& order) {
    if (list_.empty()) traits_ = what.traits();
    const bool is_harmless =
        what.traits() == traits_ && !may_conflict_with_itself(what) && !has_mixture_;
    const Accessor accessor = order.accessor(access.warp.index, what);
    if (is_checking_ || list_.size() == max_listed ||
        (!is_harmless && accessor.knowledge != nullptr))
      return false;
    has_mixture_ = !is_harmless;
    list_.push_back({shapes_.index_of(*access.shape), static_cast<std::uint32_t>(access.start),
                     accessor.stamp, accessor.synced, accessor.exchanged, access.changed});
    return true;
  }
  void check(const Access& access, const Accessor& accessor, const BlockOrder& order,
             const Roles& roles, Findings& findings);

  // Checks the list, if it needs that. `is_over` says that a barrier or the block's end has come.
  void settle(bool is_over, const BlockOrder& order, const Roles& roles, Findings& findings,
              CleanLists& clean);

 private:
  static constexpr std::size_t max_listed = 1 << 14;

  struct Listed {
    std::uint32_t shape, start;
    Stamp stamp;
    Time synced, exchanged;
    Mask changed;
  };

  static bool may_conflict_with_itself(What what) {
    return what.is_store() || (what.has(What::strong) && !what.is_atomic());
  }

  [[nodiscard]] std::uint64_t hash_of_list(const BlockOrder& order) const;
  // Puts the list in the shadow. Returns whether there was a conflict.
  bool check_list(const BlockOrder& order, const Roles& roles, Findings& findings);

  const Region& region_;
  std::vector<Listed> list_;
  std::uint32_t traits_ = 0;  // of its first access
  bool has_mixture_ = false;  // of accesses that could conflict
  bool is_checking_ = false;  // each access as it comes, since earlier ones are in the shadow
  ShapePool shapes_;
  Shadow shadow_;
};

}  // namespace emulator::races
