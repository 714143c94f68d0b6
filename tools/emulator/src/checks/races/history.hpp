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
  Touch(const Region& region, const Shape& shape, std::uint64_t start, Mask changed)
      : region(&region),
        offset(shape.offset.data()),
        start(start),
        bytes(shape.bytes),
        lanes(shape.lanes),
        follows(shape.follows),
        repeats(shape.repeats),
        changed(changed) {}
  explicit Touch(const Access& access)
      : Touch(*access.region, *access.shape, access.start, access.changed) {
    first_stores = access.first_stores;
  }

  const Region* region;
  const std::int32_t* offset;
  std::uint64_t start;
  unsigned bytes;
  Mask lanes, follows, repeats, changed, first_stores = 0;

  [[nodiscard]] std::uint64_t address(unsigned lane) const {
    return region->address + start + offset[lane];
  }
};

struct History {
  Shadow& shadow;
  const Roles& roles;
  Findings& findings;
  Shard shard = {};                     // only its pages are looked at
  const StoreBuffer* stores = nullptr;  // which has been committed, if the access was buffered

  // Returns whether it met an access that it is not ordered with, whether or not that does harm.
  bool check(const Touch& touch, const Accessor& accessor) const;
  // One lane's access to a range of addresses.
  void check(const Region& region, Range addresses, const Accessor& accessor, unsigned lane) const;
};

// The address of an access in the shadow that conflicts with `what`, and that the clock does not
// know of. Nothing is added to the shadow.
std::optional<std::uint64_t> find_unknown(const Shadow& shadow, const Family& family,
                                          Range addresses, What what, const VectorClock& clock);

}  // namespace emulator::races
