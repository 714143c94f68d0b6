#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "checks/races/accessor.hpp"
#include "engine/memory.hpp"

namespace emulator::races {

// Two accesses of one family.
struct Race {
  Stamp earlier;
  Stamp later;
  Relation relation = Relation::unordered;
  bool is_benign = false;       // see Role::is_claim
  bool breaks_promise = false;  // one of them reads what it takes to be read-only
  bool lanes_collide = false;   // several lanes of the later access store to one address
  std::uint64_t address = 0;

  enum class Span : std::uint8_t { warp, block, grid, family };
  Span span = Span::warp;
  const Region* region = nullptr;
  AllocationPointer owner;  // keeps the region, if it is an allocation
  SourceLine flag_line;     // of a flag or a lock that was meant to order them
  SourceLine narrow_fence;
  bool is_under_lock = false;
};

// The races that a grid has shown: one for each two instructions. Which one that is does not depend
// on the order in which they were found, so several threads may add to it at once.
class Findings {
 public:
  void add(Race race, const Region& region, const Accessor& accessor);
  // Those that span most come first.
  std::vector<Race> take_all();
  // While no block runs.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const auto& [instructions, race] : by_instructions_) visit(race);
  }

 private:
  std::mutex lock_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Race> by_instructions_;
};

}  // namespace emulator::races
