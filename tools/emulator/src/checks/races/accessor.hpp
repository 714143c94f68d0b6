// Who is making an access, and which earlier accesses happened before it.
#pragma once

#include "checks/races/family.hpp"
#include "checks/races/knowledge.hpp"

namespace emulator::races {

enum class Relation : std::uint8_t {
  ordered,
  unordered,
  reader_has_no_fence,  // a flag or a lock orders them, but no fence follows its read
  holder_had_no_fence   // the same, had the two threads taken the lock in the other order
};

struct Accessor {
  [[nodiscard]] bool is_in_block(const Stamp& other) const {
    return other.thread - first_of_block < member->block_stride;
  }

  // Of an earlier access of the same family to the one that `lane` makes now.
  [[nodiscard]] Relation relation_to(const Stamp& earlier, unsigned lane) const {
    if (is_in_block(earlier) && (earlier.time < barrier || earlier.thread == stamp.thread + lane)) {
      return Relation::ordered;
    }
    return distant_relation_to(earlier, lane);
  }

  // Whether that cares about two lanes only as far as they are the same or not.
  [[nodiscard]] bool treats_lanes_alike() const {
    if (member->parent != nullptr) return false;
    return knowledge == nullptr || (knowledge->clocks.observed.empty() &&
                                    (!knowledge->meetings || knowledge->meetings->last < barrier));
  }

  // All that this access comes after, for one that is checked against another family's.
  [[nodiscard]] VectorClock clock() const;

  Stamp stamp;  // of lane 0
  std::uint32_t first_of_block = 0;
  Time barrier = 0;    // the last one of all the block's threads, or the block's start
  Time synced = 0;     // the last __syncwarp of all the warp's lanes
  Time exchanged = 0;  // and the last shuffle or vote
  const Member* member = nullptr;
  const Knowledge* knowledge = nullptr;
  std::optional<std::uint8_t> only_thread;  // see Access
  bool observes = false;                    // see Role
  // A load that may be served by the multiprocessor's cache, or moved by the compiler. A store
  // cannot be made before the read that it waited for, and needs no fence.
  bool may_be_stale = false;
  Mask cached_lanes = 0;  // whose lines the block had read before it last read a counter

 private:
  [[nodiscard]] Relation distant_relation_to(const Stamp& earlier, unsigned lane) const;
  [[nodiscard]] bool warp_orders(const Stamp& earlier, unsigned lane) const;
  [[nodiscard]] bool was_in_gap(const Stamp& earlier) const;
};

}  // namespace emulator::races
