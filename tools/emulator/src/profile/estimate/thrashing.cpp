#include "profile/estimate/thrashing.hpp"

#include <cmath>

#include "profile/estimate/block_model.hpp"

namespace emulator::profile {

unsigned WideRequests::revisit(const Request& request) {
  unsigned lines_in_use = 0;
  Request moved = request;
  for (Request& place : newest_first_) {
    std::swap(place, moved);
    lines_in_use += moved.lines;
    if (moved.first_line == request.first_line && moved.last_line == request.last_line)
      return moved.moment == request.moment ? 0 : lines_in_use;
  }
  return 0;
}

Thrashing::Thrashing(const Grid& grid, const Constants& constants, double touched_bytes)
    : constants_(constants) {
  const auto blocks = static_cast<double>(grid.launch.grid.count());
  const double resident = std::min(blocks, static_cast<double>(grid.max_resident));
  warps_ = resident * grid.launch.warps_per_block();
  lines_in_wave_ = touched_bytes / cache_line_bytes * resident / blocks;
  l1_lines_ = std::min<double>(resident, constants.card.multiprocessors) * l1_lines_for(grid);
}

void Thrashing::add_misses(AccessKind kind, double together, NearTraffic& near,
                           FarTraffic& far) const {
  if (near.revisited_lines == 0) return;
  const double in_use = std::min(lines_in_wave_, warps_ * near.lines_in_use / near.revisited_lines);
  const auto chance_to_miss = [&](double capacity) {
    const double fitting = std::min(1.0, capacity * constants_.l2_hits_up_to / in_use);
    return (1 - std::pow(fitting, constants_.thrash_exponent)) / together;
  };
  const auto add = [&](unsigned which, double amount) { far[which] += std::llround(amount); };

  using enum FarTraffic::Count;
  const double from_l2 = near.revisits_in_l1 * chance_to_miss(l1_lines_);
  add(read_lines, from_l2 * FarTraffic::one);
  add(read_sectors, from_l2 * FarTraffic::one);
  near.missing_requests += from_l2 / warp_size;

  // A load fetches two sectors. A store fetches one to fill it, and later writes it back.
  const double from_dram =
      near.revisited_lines *
      chance_to_miss(static_cast<double>(constants_.card.l2_bytes) / cache_line_bytes);
  for (const Start start : {cold, warm}) {
    add(fetched_sectors + start, 2 * from_dram);
    add(isolated_reads + start, from_dram);
    if (kind != AccessKind::store) add(waiting_lines + start, from_dram);
  }
}

}  // namespace emulator::profile
