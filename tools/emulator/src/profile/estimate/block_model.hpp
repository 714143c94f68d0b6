#pragma once

#include "engine/access.hpp"
#include "profile/estimate/l1_cache.hpp"
#include "profile/estimate/l2_cache.hpp"
#include "profile/estimate/plans.hpp"
#include "profile/estimate/spread.hpp"
#include "profile/estimate/thrashing.hpp"
#include "profile/memory_cost.hpp"

namespace emulator::profile {

// The lines of L1 cache that the launch's shared memory leaves on a multiprocessor.
std::uint32_t l1_lines_for(const Grid& grid);
unsigned resident_blocks_of(const Grid& grid);  // on the busiest multiprocessor

// Follows one block as it runs: its warps' rough clocks, and its accesses as far as the L1 cache.
class BlockModel {
 public:
  BlockModel(const Plans& plans, const Block& block);

  void add(const Warp& warp, const Stretch& stretch) {
    const Plans::Plan &first = plans_[*stretch.first], &last = plans_[*stretch.last];
    clocks_[warp.index] += last.time_after - first.time_before;
    all_paths_ += last.time_after - first.time_before;
    work_ += last.work_after - first.work_before;
  }
  void pass_barrier() { std::ranges::fill(clocks_, std::ranges::max(clocks_)); }
  void start(const Block& block);
  // Also makes it ready for the next block.
  Spread::BlockTimes end();

  void add_global(const Access& access, const Footprint& footprint, NearTraffic& traffic,
                  std::vector<Request>& requests);
  void add_shared(const Access& access, Cost wavefronts, NearTraffic& traffic) const;
  void add_local(const Access& access, NearTraffic& traffic) const;
  void add_constant(const Access& access, unsigned addresses, NearTraffic& traffic) const;

 private:
  struct LastStore {
    const Warp* warp = nullptr;
    std::uint64_t clock = 0;
    std::size_t lines = 0;
    bool operator==(const LastStore&) const = default;
  };

  bool join_to_last_store(const Access& access, const Footprint& footprint,
                          std::vector<Request>& requests);
  // True if the warp comes back to lines that it has just used: see thrashing.hpp.
  bool note_revisit(const Access& access, const Footprint& footprint, NearTraffic& traffic);
  [[nodiscard]] unsigned hot_cycles(const Access& access, const LinePart& part) const;

  const Plans& plans_;
  const Constants& constants_ = plans_.constants;
  L1Cache l1_;
  std::uint16_t wave_ = 0;  // how many times the card was filled before this block started
  LastStore last_store_;
  std::vector<std::uint64_t> clocks_;
  std::vector<WideRequests> wide_requests_;  // for each warp
  std::uint64_t stores_ = 0;  // so far: a load cannot be in flight with one from before a store
  std::uint64_t all_paths_ = 0, work_ = 0;
};

}  // namespace emulator::profile
