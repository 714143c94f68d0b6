// The counts of one journal's blocks, or of a whole launch, instruction by instruction.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "engine/observer.hpp"
#include "engine/program.hpp"
#include "profile/counts.hpp"

namespace emulator::profile {

class Tally {
 public:
  explicit Tally(const Reach& reach);
  Tally(Tally&&) noexcept = default;  // a copy's sites would point to the original's counts

  // It costs the same however long the stretch is.
  void add(const Stretch& stretch) {
    const int lanes = std::popcount(stretch.lanes);
    Site& first = site(*stretch.first);
    Site& last = site(*stretch.last);
    ++first.warps_that_begin;
    first.lanes_that_begin += lanes;
    ++last.warps_that_end;
    last.lanes_that_end += lanes;
    if (stretch.lanes_of_last == stretch.lanes) return;
    last.guarded_lanes += lanes - std::popcount(stretch.lanes_of_last);
    ++(stretch.lanes_of_last == 0 ? last.guarded_warps : last.divided_warps);
  }
  void add(const Tally& other);

  Counts& counts_of_accesses(const Instruction& instruction) {
    return counts_of(site(instruction));
  }

  // Calls visit(instruction, counts) for each that has run, in the order of their ids.
  void for_each(const Program& program,
                const std::function<void(const Instruction&, const Counts&)>& visit) const;

  std::uint64_t threads_that_load = 0;   // from global memory
  std::uint64_t threads_that_store = 0;  // or update it atomically

 private:
  struct Site {
    std::uint64_t warps_that_begin = 0, lanes_that_begin = 0;  // a stretch here
    std::uint64_t warps_that_end = 0, lanes_that_end = 0;
    std::uint64_t guarded_lanes = 0;  // for which its guard was false
    std::uint64_t guarded_warps = 0;  // in which that was so of all the lanes
    std::uint64_t divided_warps = 0;  // or of some
    Counts* accesses = nullptr;
  };

  Site& site(const Instruction& instruction) { return sites_[instruction.id - first_id_]; }
  Counts& counts_of(Site& site) {
    return site.accesses != nullptr ? *site.accesses : *(site.accesses = &accesses_.emplace_back());
  }

  std::uint32_t first_id_;
  std::vector<Site> sites_;
  std::deque<Counts> accesses_;
};

}  // namespace emulator::profile
