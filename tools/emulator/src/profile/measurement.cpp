#include "profile/measurement.hpp"

#include <utility>

#include "profile/estimate/block_model.hpp"

namespace emulator::profile {
namespace {

Demand total_of(const std::vector<InstructionDemand>& demands, const Launch& launch,
                const Constants& constants) {
  Demand total{};
  for (const InstructionDemand& each : demands) total.add(each.demand);
  total[block_starts_] = static_cast<double>(launch.grid.count()) * constants.block_start;
  return total;
}

// A grid's first blocks all start together, and so go through the kernel's loops together too.
double phase_cycles(const std::vector<InstructionDemand>& demands, Layout layout,
                    const Plans& plans, double waves) {
  layout.fixed_cycles = 0;
  const auto cycles_of = [&](Demand demand) {
    Layout own = layout;
    own.far_steps = demand[far_waits] * layout.critical_share /
                    (plans.constants.dram_latency - plans.constants.l1_latency);
    return cycles_for(demand, own, plans.constants);
  };
  Demand phase{}, all{};
  double apart = 0;
  for (const InstructionDemand& each : demands) {
    if (plans[*each.instruction].lowered.starts_phase) apart += cycles_of(std::exchange(phase, {}));
    phase.add(each.demand);
    all.add(each.demand);
  }
  return std::max(0.0, apart + cycles_of(phase) - cycles_of(all)) / std::max(1.0, waves);
}

double start_cycles(const Operation& launch, const Constants& constants) {
  if (launch.parent == nullptr) return constants.kernel_start;
  // A tail launch is made ready while the children that it follows are still running.
  return launch.is_tail_launch && !launch.predecessors.empty() ? constants.tail_latency
                                                               : constants.child_latency;
}

Layout layout_of(const Grid& grid, const Spread& spread,
                 const std::vector<InstructionDemand>& demands, const Plans& plans) {
  const Constants& constants = plans.constants;
  double barriers = 0, waits = 0, fetched = 0;
  for (const InstructionDemand& each : demands) {
    barriers += static_cast<double>(each.counts.barriers);
    waits += each.demand[far_waits];
    fetched += each.demand[issue] * schedulers /
               static_cast<double>(std::max<std::uint64_t>(each.counts.instructions, 1));
  }
  const double steps = waits / (constants.dram_latency - constants.l1_latency);
  const double start = start_cycles(grid.operation, constants) +
                       (grid.launch.parameters.empty() ? 0 : constants.kernel_parameters);
  Layout layout{.blocks = static_cast<double>(grid.launch.grid.count()),
                .resident_blocks = static_cast<double>(resident_blocks_of(grid)),
                .warps_in_block = static_cast<double>(grid.launch.warps_per_block()),
                .busiest_share = spread.busiest_share(),
                .critical_share = spread.critical_share(),
                .lockstep = std::min(1.0, barriers / (steps + 1)),
                .far_steps = steps * spread.critical_share(),
                .fixed_cycles = start + fetched * constants.fetch_latency};
  layout.phase_cycles =
      phase_cycles(demands, layout, plans, layout.blocks / static_cast<double>(grid.max_resident));
  return layout;
}

}  // namespace

Measurement::Measurement(const Grid& grid, Tally counted, const Spread& spread, const L2Use& l2_use,
                         const Plans& plans, bool in_detail)
    : launch(grid.launch), tally(std::move(counted)) {
  const Constants& constants = plans.constants;
  const std::vector<InstructionDemand> demands = demands_of(grid, tally, l2_use, plans, warm);
  const Layout layout = layout_of(grid, spread, demands, plans);
  const Demand total = total_of(demands, launch, constants);
  const double cycles = cycles_for(total, layout, constants);
  seconds = constants.seconds(cycles + l2_use.take_page_faults());
  const double share_of_places =
      std::min(1.0, layout.blocks / static_cast<double>(grid.max_resident));
  const double least = grid.operation.parent != nullptr ? constants.child_launch : 0;
  busy_seconds = constants.seconds(std::max({(cycles - layout.fixed_cycles) * share_of_places,
                                             least_cycles_for(total, constants), least}));
  if (!in_detail) return;

  Detail& made = detail.emplace(Detail{demands_of(grid, tally, l2_use, plans, cold)});
  const Layout cold_layout = layout_of(grid, spread, made.demands, plans);
  made.estimate = estimate(total_of(made.demands, launch, constants), cold_layout, constants);
  made.remedies = remedies_for(made.demands, cold_layout, made.estimate, plans);
}

void Measurement::time(Operation& operation) const {
  operation.engine = Operation::Engine::multiprocessors;
  operation.duration = seconds;
  operation.share_of_engine = std::min(1.0, busy_seconds / seconds);
}

}  // namespace emulator::profile
