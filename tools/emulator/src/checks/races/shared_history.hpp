#pragma once

#include <vector>

#include "checks/races/history.hpp"
#include "checks/races/thread_order.hpp"

namespace emulator::races {

// The accesses to one __shared__ variable since the last barrier.
//
// Mostly they are all loads, or all atomics, and so cannot race. They are then only listed, and go
// into the shadow if an access of another sort does come.
class SharedHistory {
 public:
  explicit SharedHistory(const Region& region) : shadow_(region) {}

  // Returns false if the access must be checked now.
  [[gnu::always_inline]] bool defer(const Access& access, What what, const BlockOrder& order) {
    if (barrier_ != order.barrier()) {
      barrier_ = order.barrier();
      count_ = 0;
      deferred_traits_ =
          what.is_store() || (what.has(What::strong) && !what.is_atomic()) ? 0 : what.traits();
    }
    if (what.traits() != deferred_traits_ || count_ == max_deferred ||
        access.region->size / access.bytes > UINT16_MAX)
      return false;
    if (count_ == deferred_.size()) deferred_.emplace_back();
    Deferred& added = deferred_[count_++];
    const unsigned shift = std::countr_zero(access.bytes);
    const std::uint32_t start = access.start;
    for (unsigned lane = 0; lane < warp_size; ++lane)
      added.element[lane] = (start + access.offset[lane]) >> shift;
    added.what = what;
    added.time = order.now();
    added.lanes = access.lanes;
    added.follows = access.follows;
    added.repeats = access.repeats;
    added.warp = access.warp.index;
    added.shift = shift;
    return true;
  }

  void check(const Access& access, const Accessor& accessor, const BlockOrder& order,
             const Roles& roles, Findings& findings);

 private:
  static constexpr std::size_t max_deferred = 1 << 14;

  struct Deferred {
    Lanes<std::uint16_t> element;
    What what;
    Time time;
    Mask lanes, follows, repeats;
    std::uint8_t warp, shift;
  };

  Shadow shadow_;
  Time barrier_ = 0;
  std::uint32_t deferred_traits_ = 0;  // 0 once nothing more can be deferred
  std::size_t count_ = 0;
  std::vector<Deferred> deferred_;
};

}  // namespace emulator::races
