// Checks an access against those of its own family that a shadow remembers, and adds it to them.
#pragma once

#include <optional>

#include "checks/races/findings.hpp"
#include "checks/races/idioms.hpp"
#include "checks/races/shadow.hpp"
#include "engine/access.hpp"

namespace emulator::races {

// The bytes of an Access, in a form that can be kept.
struct Touch {
  explicit Touch(const Access& access)
      : region(access.region),
        offset(access.offset.data()),
        start(access.start),
        bytes(access.bytes),
        lanes(access.lanes),
        follows(access.follows),
        repeats(access.repeats),
        changed(access.changed),
        first_stores(access.first_stores) {}

  const Region* region;
  const std::int32_t* offset;  // may be null if it is contiguous
  std::uint64_t start;
  unsigned bytes;
  Mask lanes, follows, repeats, changed, first_stores;

  [[nodiscard]] std::uint64_t address(unsigned lane) const {
    return region->address + start +
           (offset != nullptr ? offset[lane] : static_cast<int>(lane * bytes));
  }
};

struct History {
  Shadow& shadow;
  const Roles& roles;
  Findings& findings;
  Shard shard = {};                     // only its pages are looked at
  const StoreBuffer* stores = nullptr;  // which has been committed, if the access was buffered

  void check(const Touch& touch, const Accessor& accessor) const;
  // One lane's access to a range of addresses.
  void check(const Region& region, Range addresses, const Accessor& accessor, unsigned lane) const;
};

// The address of an access in the shadow that conflicts with `what`, and that the clock does not
// know of. Nothing is added to the shadow.
std::optional<std::uint64_t> find_unknown(const Shadow& shadow, const Family& family,
                                          Range addresses, What what, const VectorClock& clock);

}  // namespace emulator::races
