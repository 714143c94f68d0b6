// Which block computes what. The SMs take the tiles of c in waves, and the last wave is seldom
// full. So its tiles may be cut along k into parts, with a block for each, to give every SM some
// work.
#pragma once

#include "../../../common/grid.hpp"
#include "settings.hpp"

namespace double_buffered {

// The tiles are numbered row after row. The first `whole` get a block each, and the rest are cut.
struct Schedule {
  int tiles_across;
  int whole;
  int cut;
  int parts;        // of each tile that is cut
  int part_length;  // along k; the last part may be shorter
  double cost;      // the multiply-adds of the busiest SM, with its overheads
};

// Cuts the last wave's tiles into at most `parts` parts.
template <class T>
Schedule schedule_with(int parts, int m, int n, int k, int sms) {
  const int across = lab::ceil_div(n, T::columns);
  const int tiles = across * lab::ceil_div(m, T::rows);
  const int part_length = lab::ceil_div(k, parts * T::depth) * T::depth;
  parts = lab::ceil_div(k, part_length);
  const int cut = parts > 1 ? tiles % sms : 0;

  const double steps = lab::ceil_div(tiles - cut, sms) * (k + steps_to_start_and_end) +
                       lab::ceil_div(cut * parts, sms) *
                           (part_length + steps_to_start_and_end + steps_to_add_a_part);
  const double cost = steps * T::rows * T::columns / T::speed + (cut > 0 ? launch_cost : 0);
  return {across, tiles - cut, cut, parts, part_length, cost};
}

template <class T>
bool fits_in_scratch(const Schedule& schedule) {
  return std::size_t{T::rows * T::columns} * schedule.cut * schedule.parts <= scratch_floats;
}

template <class T>
Schedule best_schedule(int m, int n, int k, int sms) {
  Schedule best = schedule_with<T>(1, m, n, k, sms);
  for (int parts = 2; parts <= sms; ++parts) {
    const Schedule schedule = schedule_with<T>(parts, m, n, k, sms);
    if (!fits_in_scratch<T>(schedule)) break;
    if (schedule.cost < best.cost) best = schedule;
  }
  return best;
}

}  // namespace double_buffered
