#include "profile/estimate/remedies.hpp"

#include <functional>
#include <map>
#include <numeric>

#include "profile/memory_cost.hpp"

namespace emulator::profile {
namespace {

// Changes an instruction's demand to what it would be without the waste.
using Mend = std::function<void(const InstructionDemand&, Demand&)>;

void scale(Demand& demand, std::initializer_list<Part> parts, double factor) {
  for (const Part part : parts) demand[part] *= std::min(factor, 1.0);
}

double ratio(std::uint64_t a, std::uint64_t b) {
  return b != 0 ? static_cast<double>(a) / static_cast<double>(b) : 1;
}

// A line's lanes that mostly read the same few words are no waste, though they use little of a
// sector.
Mend coalescing(const Constants& constants) {
  return [&](const InstructionDemand& each, Demand& demand) {
    const Counts& counts = each.counts;
    const std::uint64_t ideal =
        counts.global_load_ideal_sectors + counts.global_store_ideal_sectors;
    const std::uint64_t actual = counts.global_load_sectors + counts.global_store_sectors;
    if (ratio(ideal, actual) > 0.67 ||
        actual <= 4 * (counts.global_load_requests + counts.global_store_requests))
      return;
    const auto sectors = static_cast<double>(ideal);
    scale(demand, {l1, near_waits},
          std::max(counts.near.requests, sectors / 4) * constants.wavefront / demand[l1]);
    demand[link] = std::min(demand[link], sectors * constants.link_write_sector);
    demand[l2] = std::min(demand[l2], sectors * constants.l2_read_sector);
    demand[dram] = std::min(demand[dram], sectors * sector_bytes * constants.dram_byte);
  };
}

void remove_bank_conflicts(const InstructionDemand& each, Demand& demand) {
  const std::uint64_t wavefronts =
      each.counts.shared_load_wavefronts + each.counts.shared_store_wavefronts;
  scale(demand, {l1, near_waits}, ratio(wavefronts - each.counts.bank_conflicts, wavefronts));
}

void fill_warps(const InstructionDemand& each, Demand& demand) {
  if (each.counts.global_atomics != 0) return;
  scale(demand, {issue, floats, integers, multiplier, doubles, special_functions, near_waits},
        ratio(each.counts.active_lanes, warp_size * each.counts.instructions));
}

void spread_atomics(const InstructionDemand& each, Demand& demand) {
  scale(demand, {atomics}, 0);
  if (each.counts.global_atomics_on_one_address > warp_size)
    scale(demand, {l1, link, l2}, 1.0 / warp_size);
  if (each.counts.shared_atomics != 0)
    scale(demand, {l1},
          ratio(each.counts.shared_atomic_requests, each.counts.shared_atomic_wavefronts));
}

void use_registers(const InstructionDemand& each, Demand& demand) {
  if (each.counts.local_requests != 0) scale(demand, {issue, l1, link, l2, near_waits}, 0);
}

void read_one_constant(const InstructionDemand& each, Demand& demand) {
  if (each.counts.constant_load_requests == 0) return;
  scale(demand, {constant_cache, near_waits},
        ratio(each.counts.constant_load_requests, each.counts.constant_load_addresses));
}

// Each value that is loaded serves four results in place of one.
Mend reusing(std::span<const InstructionDemand> demands) {
  double shared_loads = 0, shared_stores = 0;
  std::map<const Allocation*, double> excess;  // over reading what is fetched 8 times
  for (const InstructionDemand& each : demands) {
    shared_loads += static_cast<double>(each.counts.shared_load_requests);
    shared_stores += static_cast<double>(each.counts.shared_store_requests);
    const Allocation* input = each.counts.near.input.get();
    if (input == nullptr || !input->name.empty()) continue;  // a variable is a table to look up in
    excess[input] += static_cast<double>(each.counts.global_load_bytes) -
                     8 * sector_bytes * each.read_sectors_from_dram;
  }
  return [excess, rereads_shared = shared_loads > 4 * shared_stores](const InstructionDemand& each,
                                                                     Demand& demand) {
    const auto input = excess.find(each.counts.near.input.get());
    if ((input != excess.end() && input->second > 0) ||
        (each.counts.shared_load_requests != 0 && rereads_shared))
      scale(demand, {issue, l1, link, l2, near_waits, far_waits}, 0.25);
  };
}

void overlap_loads(const InstructionDemand& /*each*/, Demand& demand) {
  scale(demand, {far_waits}, 0.25);
}

// Puts another form in the place of these.
Mend replacing(const Plans& plans, std::vector<Form> slow, std::optional<Form> quick) {
  return [&plans, slow = std::move(slow), quick](const InstructionDemand& each, Demand& demand) {
    const Lowered& lowered = plans[*each.instruction].lowered;
    if (lowered.count == 0 || std::ranges::count(slow, lowered.form) == 0) return;
    const FormCost &from = plans.constants[lowered.form],
                   to = quick ? plans.constants[*quick] : FormCost{};
    scale(demand, {issue}, to.slots / from.slots);
    scale(demand, {multiplier, doubles, special_functions}, to.cycles / from.cycles);
    scale(demand, {near_waits}, to.latency / from.latency);
  };
}

// The same work, shared among as many warps as the card can hold.
Layout filled(Layout layout, const Card& card) {
  const double warps = 1.0 * card.threads_per_multiprocessor / warp_size;
  layout.resident_blocks = warps / layout.warps_in_block;
  layout.busiest_share = 1.0 / card.multiprocessors;
  const double share = std::min(layout.critical_share, 1 / (warps * card.multiprocessors));
  layout.far_steps *= share / layout.critical_share;
  layout.critical_share = share;
  return layout;
}

}  // namespace

std::vector<Remedy> remedies_for(std::span<const InstructionDemand> demands, const Layout& layout,
                                 const Estimate& estimate, const Plans& plans) {
  const Constants& constants = plans.constants;
  std::vector<Remedy> remedies;
  const auto consider = [&](std::string_view kind, const Mend& mend) {
    Demand total = estimate.demand;
    std::map<SourceLine, double> by_line;
    for (const InstructionDemand& each : demands) {
      Demand change = each.demand;
      mend(each, change);
      change.add(each.demand, -1);
      total.add(change);
      const double saved =
          -std::inner_product(change.begin(), change.end(), estimate.weights.begin(), 0.0);
      if (saved > 0) by_line[each.instruction->line] += saved;
    }
    if (by_line.empty()) return;
    const auto worst =
        std::ranges::max_element(by_line, {}, [](const auto& each) { return each.second; });
    remedies.push_back(
        {kind, worst->first, estimate.cycles - cycles_for(total, layout, constants)});
  };
  using enum Form;
  consider("coalescing", coalescing(constants));
  consider("bank_conflicts", remove_bank_conflicts);
  consider("idle_lanes", fill_warps);
  consider("contended_atomics", spread_atomics);
  consider("local_arrays", use_registers);
  consider("constant_addresses", read_one_constant);
  consider("reuse", reusing(demands));
  consider("loads_in_flight", overlap_loads);
  consider("doubles", [&, convert = replacing(plans, {double_conversion}, {}),
                       compute = replacing(plans, {double_}, float_),
                       divide = replacing(plans, {double_division, double_root}, float_division)](
                          const InstructionDemand& each, Demand& demand) {
    convert(each, demand), compute(each, demand), divide(each, demand);
  });
  consider("float_division",
           replacing(plans, {float_division, float_root, float_reciprocal}, approximation));
  consider("integer_division",
           replacing(plans, {division, division_by_invariant, long_division}, long_product));

  const bool has_more_blocks =
      layout.blocks > layout.resident_blocks * constants.card.multiprocessors;
  remedies.push_back(
      {has_more_blocks ? "occupancy" : "more_threads",
       {},
       estimate.cycles - cycles_for(estimate.demand, filled(layout, constants.card), constants)});
  Demand fewer_blocks = estimate.demand;
  fewer_blocks[block_starts_] /= 8;
  remedies.push_back(
      {"fewer_blocks", {}, estimate.cycles - cycles_for(fewer_blocks, layout, constants)});
  return remedies;
}

}  // namespace emulator::profile
