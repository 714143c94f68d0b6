// A thread that walks along a row of its own comes back to the same line again and again. The
// emulator runs one warp at a time, so the line is always still there. On a card, all the resident
// warps have had a turn in between, and their lines together may overflow a cache.
#pragma once

#include <array>

#include "engine/grid.hpp"
#include "profile/estimate/constants.hpp"
#include "profile/estimate/traffic.hpp"

namespace emulator::profile {

// One warp's last few requests that each touched many lines.
class WideRequests {
 public:
  static constexpr unsigned least_lines = 8;

  struct Request {
    std::uint64_t first_line = 0, last_line = 0;
    unsigned lines = 0;
    std::uint64_t moment = 0;  // the same for requests that are in flight together
  };

  // If the request comes back to an earlier one's lines, returns how many lines the warp has in
  // use: those, and all that it has touched since. Otherwise 0.
  unsigned revisit(const Request& request);

 private:
  std::array<Request, 8> newest_first_{};
};

class Thrashing {
 public:
  Thrashing(const Grid& grid, const Constants& constants, double touched_bytes);

  // Adds the misses of one instruction's revisits. ptxas puts `together` of them in flight at once.
  void add_misses(AccessKind kind, double together, NearTraffic& near, FarTraffic& far) const;

 private:
  const Constants& constants_;
  double warps_;          // that are resident, on the whole card
  double lines_in_wave_;  // that those touch in all
  double l1_lines_;       // on the multiprocessors that have work
};

}  // namespace emulator::profile
