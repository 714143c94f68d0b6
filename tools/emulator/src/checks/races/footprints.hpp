// Races between the host's operations, and between those and the host itself. For these it is
// enough to know which bytes each line of an operation has touched, and not by which thread.
#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "checks/races/family.hpp"
#include "checks/races/shadow.hpp"
#include "engine/memory.hpp"
#include "support/byte_set.hpp"

namespace emulator::races {

// The bytes of one allocation that one line has touched in one way.
struct Mark {
  Label label;
  SourceLine line;  // none unless it is in a kernel
  What what;
  bool is_for_host;  // a strong access whose scope is the whole system
  std::shared_ptr<ByteSet> bytes;
};

// All that one family has done to one allocation.
struct Footprint {
  Place place;
  std::list<Mark> marks;
  // Which thread did what. That is kept after the family's end only if it released something, so
  // that another's access may come after some of its threads.
  std::shared_ptr<Shadow> shadow;
  std::shared_ptr<const Family> family;
  bool has_lost_threads = false;
  bool is_finished = false;
};

// What an access would race with, if they shared a byte.
struct Rival {
  const Footprint* footprint;
  const Mark* mark;

  // The first such byte, as an index into the allocation. The access comes after all in `clock`.
  [[nodiscard]] std::optional<std::uint64_t> meets(const Region& allocation, Range bytes, What what,
                                                   const VectorClock& clock) const;
};

class Footprints {
 public:
  // Where a member's accesses of one sort go. Several threads may ask at once.
  struct Entry {
    ByteSet* bytes;
    Shadow* shadow;  // null unless it was asked for
    std::vector<Rival> rivals;
  };
  Entry enter(Allocation& allocation, const Operation& operation, const Instruction* instruction,
              What what, bool needs_shadow);

  // Those of the allocation's that do not come before `past`.
  static std::vector<Rival> rivals_of(const Allocation& allocation, const Past& past, What what);
  // All that the host has not waited for.
  static const std::vector<std::shared_ptr<Footprint>>& of(const Allocation& allocation);
  // The memory that the host can reach and the operation's family has touched so far.
  static std::vector<std::pair<AllocationPointer, std::shared_ptr<Footprint>>> on_host_memory(
      const Operation& operation);

  static void add_allocation(Allocation& allocation);
  void remove_allocation(Allocation& allocation) { in_use_.erase(&allocation); }
  static void finish(const Operation& root);
  void forget(const Past& known_to_host);

  static bool can_repeat(const Operation& operation, const Operation& earlier);
  void repeat(const Operation& operation, const Operation& earlier);

 private:
  void add(Allocation& allocation, const Operation& root,
           const std::shared_ptr<Footprint>& footprint);

  std::mutex lock_;
  std::set<Allocation*> in_use_;  // those that have any
};

}  // namespace emulator::races
