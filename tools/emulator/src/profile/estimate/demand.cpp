#include "profile/estimate/demand.hpp"

#include <cmath>
#include <utility>

#include "engine/machine.hpp"
#include "profile/estimate/schedule.hpp"
#include "profile/estimate/thrashing.hpp"
#include "profile/memory_cost.hpp"

namespace emulator::profile {
namespace {

Part unit_of(Form form) {
  using enum Form;
  // clang-format off
  switch (form) {
    case float_: case half: return floats;
    case logic: case vote: return integers;
    case product: case long_product: case division: case division_by_invariant: case long_division: return multiplier;
    case double_: case double_division: case double_root: return doubles;
    case shuffle: return l1;
    case tensor: return tensor_cores;
    case barrier: case branch: return issue;
    default: return special_functions;
  }
  // clang-format on
}

void add_arithmetic(InstructionDemand& each, const Lowered& lowered, const Constants& constants) {
  const double times = static_cast<double>(each.counts.instructions) * lowered.count /
                       (lowered.is_loop_overhead ? unroll_factor : 1);
  const FormCost& cost = constants[lowered.form];
  each.demand[issue] += times * cost.slots / schedulers;
  if (const Part unit = unit_of(lowered.form); unit != issue)
    each.demand[unit] += times * cost.cycles;
}

// `written_back` is the share of what the launch writes that must reach DRAM before it ends.
void add_traffic(InstructionDemand& each, const FarTraffic& far, const Constants& c, Start start,
                 double written_back) {
  using enum FarTraffic::Count;
  const NearTraffic& near = each.counts.near;
  const double lines = far(read_lines) / FarTraffic::one,
               sectors = far(read_sectors) / FarTraffic::one;
  const double written = far(whole_sectors) + far(partial_sectors) + far(atomic_sectors);
  each.read_sectors_from_l2 = sectors;
  each.read_sectors_from_dram =
      each.instruction->memory.kind == AccessKind::load ? far(fetched_sectors + start) : 0;
  each.dram_bytes = sector_bytes * (far(fetched_sectors + start) +
                                    written_back * (far(dirtied_sectors) + far(unfilled_sectors)));

  Demand& demand = each.demand;
  demand[issue] += near.requests / schedulers;
  demand[l1] += near.l1_cycles;
  demand[constant_cache] += near.constant_cycles;
  demand[link] +=
      std::max(lines * c.link_request, sectors * c.link_read_sector) +
      std::max(far(written_lines) * c.link_write_request, written * c.link_write_sector);
  demand[l2] += sectors * c.l2_read_sector + far(atomic_sectors) * c.l2_atomic_sector +
                far(whole_sectors) * c.l2_write_sector +
                far(partial_sectors) * c.l2_partial_sector +
                (far(atomic_sectors) == 0 ? far(written_lines) * c.l2_write_request : 0);
  demand[dram] += each.dram_bytes * c.dram_byte +
                  far(isolated_reads + start) * c.dram_isolated_read +
                  written_back * far(isolated_writes) * c.dram_isolated_write;
  demand[link] += near.local_written_lines * c.link_write_request;
  demand[l2] += near.local_written_lines * (c.l2_write_request + 4 * c.l2_write_sector);
  demand[atomics] += far(hot_cycles);
  demand[bus] += far(mapped_sectors) * sector_bytes * c.mapped_byte;
}

// For one request, how many of its lines go to each level.
struct Misses {
  double to_l2 = 0, to_dram = 0, to_host = 0;
};

Misses misses_of(const InstructionDemand& each, const FarTraffic& far, Start start) {
  using enum FarTraffic::Count;
  const NearTraffic& near = each.counts.near;
  if (near.missing_requests == 0) return {};
  const double share =
      (near.missing_requests + near.late_requests) / near.requests / near.missing_requests;
  return {share * (far(read_lines) / FarTraffic::one + far(written_lines)),
          share * far(waiting_lines + start), share * far(mapped_sectors)};
}

// How much longer than a hit in the L1 cache each instruction's request takes. The loads of one
// basic block are in flight together, and their warp waits for the slowest.
std::vector<double> far_latencies(std::span<const InstructionDemand> ran,
                                  std::span<const Misses> misses, const Plans& plans) {
  const Constants& c = plans.constants;
  const auto starts_group = [](const Lowered& lowered) {
    return lowered.starts_block || lowered.follows_store;
  };
  std::vector<double> latencies(ran.size());
  for (std::size_t first = 0, end = 0; first < ran.size(); first = end) {
    Misses all;
    do {
      all = {all.to_l2 + misses[end].to_l2, all.to_dram + misses[end].to_dram,
             all.to_host + misses[end].to_host};
      ++end;
    } while (end < ran.size() && !starts_group(plans[*ran[end].instruction].lowered));
    const double copies =
        plans[*ran[end - 1].instruction].lowered.ends_unrolled_loop ? unroll_factor : 1;
    const auto chance = [&](double lines) { return std::min(1.0, lines * copies); };
    for (std::size_t i = first; i < end; ++i) {
      if (misses[i].to_l2 + misses[i].to_host == 0) continue;
      const double to_l2 =
          ran[i].instruction->memory.kind == AccessKind::atomic ? c.atomic_latency : c.l2_latency;
      const double to_dram = c.dram_latency - c.l2_latency +
                             c.dram_spread * std::log2(std::max(1.0, all.to_dram * copies));
      latencies[i] = chance(all.to_l2) * (to_l2 - c.l1_latency) + chance(all.to_dram) * to_dram +
                     chance(all.to_host) * 2 * c.dram_latency;
    }
  }
  return latencies;
}

// The waits are what is left of a warp's time, once it has issued its instructions.
void add_waits(const Code& code, std::span<InstructionDemand> ran,
               const std::vector<double>& latencies, const Plans& plans, unsigned warps_in_block) {
  std::vector<Timing> near(code.instructions.size(), {.times = 0});
  for (const InstructionDemand& each : ran) {
    Timing& timing = near[code.index_of(*each.instruction)] =
        plans.timing_of(*each.instruction, warps_in_block);
    const NearTraffic& traffic = each.counts.near;
    timing.times = static_cast<float>(each.counts.instructions);
    if (traffic.requests == 0) continue;
    timing.busy = std::max(traffic.requests, traffic.l1_cycles) / timing.times;
    timing.latency = traffic.latency / traffic.requests;
  }
  std::vector<Timing> far = near;
  for (std::size_t i = 0; i < ran.size(); ++i)
    far[code.index_of(*ran[i].instruction)].latency += latencies[i];

  const std::vector<float> near_cycles = schedule(code, plans.lowered(code), near),
                           far_cycles = schedule(code, plans.lowered(code), far);
  for (InstructionDemand& each : ran) {
    const std::uint32_t index = code.index_of(*each.instruction);
    const auto times = static_cast<double>(each.counts.instructions);
    each.demand[near_waits] =
        times * near_cycles[index] - std::max(each.demand[issue] * schedulers, each.demand[l1]);
    each.demand[far_waits] = times * (far_cycles[index] - near_cycles[index]);
  }
}

}  // namespace

std::vector<InstructionDemand> demands_of(const Grid& grid, const Tally& tally, const L2Use& l2_use,
                                          const Plans& plans, Start start) {
  const Program& program = grid.machine.program;
  const Constants& constants = plans.constants;
  std::vector<InstructionDemand> all;
  std::vector<FarTraffic> far;
  const Thrashing thrashing(grid, constants, l2_use.touched_bytes());
  double dirtied = 1, hot = 1;
  tally.for_each(program, [&](const Instruction& instruction, const Counts& counts) {
    all.push_back({&instruction, counts});
    far.push_back(instruction.memory.may_be_global() ? l2_use.traffic_of(instruction)
                                                     : FarTraffic{});
    thrashing.add_misses(instruction.memory.kind, plans[instruction].lowered.loads_together,
                         all.back().counts.near, far.back());
    dirtied += far.back()(FarTraffic::dirtied_sectors) * sector_bytes;
    hot += far.back()(FarTraffic::hot_cycles);
  });
  // A launch that fills a warm cache pushes out as much as it leaves behind.
  const double l2_bytes = constants.card.l2_bytes;
  const bool keeps_nothing =
      start == warm && l2_use.touched_bytes() > l2_bytes * constants.l2_misses_from;
  const double written_back =
      keeps_nothing ? 1 : std::max(0.0, 1 - l2_bytes * constants.l2_keeps_written / dirtied);

  std::vector<Misses> misses;
  std::size_t first_of_code = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Instruction& instruction = *all[i].instruction;
    const Code& code = program.code_of(instruction.id);
    add_arithmetic(all[i], plans[instruction].lowered, constants);
    add_traffic(all[i], far[i], constants, start, written_back);
    all[i].demand[atomics] *= l2_use.hottest_cycles() / hot;
    misses.push_back(misses_of(all[i], far[i], start));
    if (i + 1 < all.size() && &program.code_of(all[i + 1].instruction->id) == &code) continue;
    const std::span ran = std::span(all).subspan(first_of_code, i + 1 - first_of_code);
    add_waits(code, ran, far_latencies(ran, std::exchange(misses, {}), plans), plans,
              grid.launch.warps_per_block());
    first_of_code = i + 1;
  }
  return all;
}

}  // namespace emulator::profile
