#include "checks/races/shared_history.hpp"

#include <span>

namespace emulator::races {

void SharedHistory::check(const Access& access, const Accessor& accessor, const BlockOrder& order,
                          const Roles& roles, Findings& findings) {
  const History history{shadow_, roles, findings};
  for (const Deferred& earlier : std::span(deferred_.data(), std::exchange(count_, 0))) {
    Lanes<std::int32_t> offsets;
    for (unsigned lane = 0; lane < warp_size; ++lane)
      offsets[lane] = earlier.element[lane] << earlier.shift;
    Touch touch(access);
    touch.offset = offsets.data();
    touch.start = 0;
    touch.bytes = 1 << earlier.shift;
    touch.lanes = touch.changed = earlier.lanes;
    touch.follows = earlier.follows;
    touch.repeats = earlier.repeats;
    Accessor then = order.accessor(earlier.warp, earlier.what);
    then.stamp.time = earlier.time;
    then.observes = roles[earlier.what.instruction()].observes;
    history.check(touch, then);
  }
  deferred_traits_ = 0;
  history.check(Touch(access), accessor);
}

}  // namespace emulator::races
