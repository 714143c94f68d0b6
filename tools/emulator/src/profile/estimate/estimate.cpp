#include "profile/estimate/estimate.hpp"

#include <cmath>

namespace emulator::profile {
namespace {

constexpr std::array<std::string_view, near_waits> part_names{"instruction issue",
                                                              "float arithmetic",
                                                              "integer arithmetic",
                                                              "integer arithmetic",
                                                              "double arithmetic",
                                                              "special functions",
                                                              "tensor cores",
                                                              "L1 or shared memory",
                                                              "constant memory",
                                                              "L2",
                                                              "L2",
                                                              "DRAM",
                                                              "atomics",
                                                              "PCIe",
                                                              "starting blocks"};

double smooth_max(std::span<const double> values, double exponent) {
  const double most = std::ranges::max(values);
  double sum = 0;
  for (const double value : values) sum += value > most / 8 ? std::pow(value / most, exponent) : 0;
  return most > 0 ? most * std::pow(sum, 1 / exponent) : 0;
}

// Some customers each wait, and are then served, again and again. Each one's own service adds to
// its waits, and the others' hides them.
double take_turns(double service, double own_service, double waits, double exponent) {
  return own_service +
         smooth_max(std::array{service - own_service, std::max(waits, 0.0)}, exponent);
}

// The cycles of the busiest multiprocessor, of the shared parts, and of the longest path.
Demand in_time(Demand demand, const Layout& layout) {
  for (unsigned part = 0; part < l2; ++part) demand[part] *= layout.busiest_share;
  for (const Part part : {near_waits, far_waits}) demand[part] *= layout.critical_share;
  return demand;
}

}  // namespace

double cycles_for(const Demand& demand, const Layout& layout, const Constants& constants) {
  const Demand time = in_time(demand, layout);
  const double own_parts = smooth_max(std::span(time).first(l2), constants.units_exponent);
  const double all_parts = smooth_max(std::span(time).first(near_waits), constants.units_exponent);
  const double near = std::max(time[near_waits], 0.0), far = std::max(time[far_waits], 0.0);

  const double warps = layout.resident_blocks * layout.warps_in_block;
  const double one_warp = std::min(
      own_parts, std::hypot(time[issue] / std::max(1.0, warps / schedulers), time[l1] / warps));
  const double exponent =
      std::lerp(constants.units_exponent / 2, constants.latency_exponent, far / (near + far + 1));
  const double by_warps = take_turns(all_parts, one_warp, near + far, exponent);

  const double one_block = own_parts / layout.resident_blocks;
  const double block_alone =
      take_turns(one_block, std::min(one_warp, one_block), near, constants.units_exponent / 2);
  const double by_blocks =
      take_turns(all_parts, one_block, block_alone - one_block + far, exponent);

  // Nothing hides the first wait, since all warps start together.
  const double steady = std::lerp(by_warps, std::max(by_warps, by_blocks), layout.lockstep);
  const double first_wait = std::max(
      0.0, std::min(far / std::max(layout.far_steps, 1.0), all_parts + near + far - steady));
  return layout.fixed_cycles + layout.phase_cycles + steady + first_wait +
         std::min(time[dram] / 4, constants.dram_ramp);
}

double least_cycles_for(const Demand& demand, const Constants& constants) {
  return std::ranges::max(in_time(demand, {.busiest_share = 1.0 / constants.card.multiprocessors}));
}

Estimate estimate(const Demand& demand, const Layout& layout, const Constants& constants) {
  Estimate made{demand, cycles_for(demand, layout, constants), layout.fixed_cycles};
  for (unsigned part = 0; part < part_count; ++part) {
    if (demand[part] <= 0) continue;
    Demand less = demand;
    less[part] *= 0.99;
    made.weights[part] = std::max(0.0, made.cycles - cycles_for(less, layout, constants)) /
                         (demand[part] - less[part]);
  }

  const Demand time = in_time(demand, layout);
  const auto busiest =
      static_cast<Part>(std::max_element(time.begin(), time.begin() + near_waits) - time.begin());
  const double waits = time[near_waits] + time[far_waits];
  const double multiprocessors = constants.card.multiprocessors;
  const bool leaves_room = layout.resident_blocks * layout.warps_in_block * warp_size * 2 <=
                               constants.card.threads_per_multiprocessor &&
                           layout.blocks <= std::min(layout.resident_blocks, 4.0) * multiprocessors;
  made.busiest = least_cycles_for(demand, constants) / made.cycles;
  if (made.cycles < 1.5 * layout.fixed_cycles) {
    made.limit = "launch overhead";
  } else if (waits > time[busiest]) {
    made.limit =
        leaves_room || layout.blocks < 0.75 * multiprocessors ? "too few blocks" : "latency";
  } else {
    made.limit = busiest < l2 && layout.blocks < multiprocessors / 2 ? "too few blocks"
                                                                     : part_names.at(busiest);
  }
  return made;
}

}  // namespace emulator::profile
