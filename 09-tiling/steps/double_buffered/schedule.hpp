// Which block computes what. The SMs take the tiles of c in waves, and the last wave is seldom
// full. So its tiles may be cut along k into parts, with a block for each, to give every SM some
// work.
#pragma once

#include <algorithm>

#include "../../../common/grid.hpp"
#include "settings.hpp"

namespace double_buffered {

// The tiles are numbered row after row. The first `whole` get a block each, and the rest are cut.
// Their blocks follow: those of all the first parts, then those of the second parts, and so on.
struct Schedule {
  int tiles_across;
  int whole;
  int cut;
  int parts;        // of each tile that is cut
  int part_length;  // along k; the last part may be shorter
  double cost = 0;  // the multiply-adds of the busiest SM, with its overheads
};

// How many steps along k the busiest SM takes over the parts. The short ones come last, and go
// first to the SMs that the long ones have left idle.
inline double steps_for_parts(const Schedule& schedule, int k, int sms) {
  constexpr int overhead = steps_to_start_and_end + steps_to_add_a_part;
  const int long_steps = schedule.part_length + overhead;
  const int short_steps = k - (schedule.parts - 1) * schedule.part_length + overhead;
  const int long_parts = schedule.cut * (schedule.parts - 1);
  const int waves = lab::ceil_div(long_parts, sms);
  const int idle = waves * sms - long_parts;
  const int left = schedule.cut - idle * std::min(long_steps / short_steps, schedule.cut);
  return 1.0 * waves * long_steps + (left > 0 ? short_steps : 0);
}

// Cuts the last wave's tiles into parts of about `length`. With a length of k, nothing is cut.
template <class T>
Schedule schedule_with(int length, int m, int n, int k, int sms) {
  const int across = lab::ceil_div(n, T::columns);
  const int tiles = across * lab::ceil_div(m, T::rows);
  const int part_length = lab::ceil_div(length, T::depth) * T::depth;
  const int parts = lab::ceil_div(k, part_length);
  const int cut = parts > 1 ? tiles % sms : 0;
  Schedule schedule{across, tiles - cut, cut, parts, part_length};

  const double steps = lab::ceil_div(schedule.whole, sms) * (k + steps_to_start_and_end) +
                       steps_for_parts(schedule, k, sms);
  schedule.cost = steps * T::rows * T::columns / T::speed + (cut > 0 ? launch_cost : 0);
  return schedule;
}

template <class T>
bool fits_in_scratch(const Schedule& schedule) {
  return std::size_t{T::rows * T::columns} * schedule.cut * schedule.parts <= scratch_floats;
}

// Equal parts suit a last wave that is mostly empty. One that is nearly full does better to cut a
// short end off each tile, for the few idle SMs.
template <class T>
Schedule best_schedule(int m, int n, int k, int sms) {
  Schedule best = schedule_with<T>(k, m, n, k, sms);
  const auto try_length = [&](int length) {
    const Schedule schedule = schedule_with<T>(length, m, n, k, sms);
    const bool fits = fits_in_scratch<T>(schedule);
    if (fits && schedule.cost < best.cost) best = schedule;
    return fits;
  };
  for (int parts = 2; parts <= std::min(sms, k / T::depth); ++parts) {
    if (!try_length(lab::ceil_div(k, parts))) break;
  }
  if constexpr (T::blocks_per_sm == 1) {  // with more, the blocks do not queue for whole SMs
    for (int share = 3; share <= shortest_end; ++share) try_length(k - k / share);
  }
  return best;
}

}  // namespace double_buffered
