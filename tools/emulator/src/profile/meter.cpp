#include "profile/meter.hpp"

#include <unordered_map>

#include "profile/memory_cost.hpp"

namespace emulator::profile {
namespace {

using Route = MemoryEffect::Route;

struct Updates {
  std::uint64_t count = 0;
  const Instruction* last = nullptr;
};
using UpdatesByAddress = std::unordered_map<std::uint64_t, Updates>;

struct OnJournal {
  explicit OnJournal(const Reach& reach) : tally(std::make_shared<Tally>(reach)) {}
  std::shared_ptr<Tally> tally;
  bool is_known_to_grid = false;
  UpdatesByAddress updates;  // since it was last merged
};

struct OnGrid {
  std::vector<std::shared_ptr<Tally>> tallies;
  UpdatesByAddress updates;
};

struct OnBlock {
  std::array<Mask, max_threads_per_block / warp_size> loaded{}, stored{};  // for each warp
  UpdatesByAddress updates;
};

OnJournal& state_of(const Block& block) {
  return block.journal->attachments.get<OnJournal>(block.grid.reach);
}

void keep_if_worst(Example& example, const Access& access, Cost cost) {
  const unsigned waste = cost.actual - cost.ideal;
  if (example.lanes != 0 && waste <= example.waste) return;
  example = {waste, access.bytes, access.lanes};
  for (const unsigned lane : EachLane{access.lanes}) example.offsets[lane] = access.index(lane);
}

// Returns the most that any of its addresses has had.
std::uint64_t add_updates(UpdatesByAddress& all, const Access& access) {
  std::uint64_t most = 0;
  for_each_distinct(access, access.lanes, access.bytes, [&](unsigned lane, Mask same) {
    Updates& updates = all[access.region->address + access.index(lane)];
    updates = {updates.count + std::popcount(same), &access.instruction};
    most = std::max(most, updates.count);
  });
  return most;
}

void count_global(const Access& access, OnJournal& state, Counts& counts) {
  if (access.kind == AccessKind::atomic) {
    counts.global_atomics += std::popcount(access.lanes);
    add_updates(state.updates, access);
    return;
  }
  const bool loads = access.kind == AccessKind::load;
  const Cost cost = TouchedLines(access).sectors();
  (loads ? counts.global_load_requests : counts.global_store_requests) +=
      access.is_continuation ? 0 : 1;
  (loads ? counts.global_load_sectors : counts.global_store_sectors) += cost.actual;
  (loads ? counts.global_load_ideal_sectors : counts.global_store_ideal_sectors) += cost.ideal;
  (loads ? counts.global_load_bytes : counts.global_store_bytes) +=
      std::uint64_t{access.bytes} * std::popcount(access.lanes);
  keep_if_worst(counts.global_example, access, cost);
}

void count_shared(const Access& access, Counts& counts) {
  const Cost cost = wavefronts_of(access);
  const unsigned requests = access.is_continuation ? 0 : 1;
  if (access.kind == AccessKind::atomic) {
    counts.shared_atomics += std::popcount(access.lanes);
    counts.shared_atomic_requests += requests;
    counts.shared_atomic_wavefronts += cost.actual;
    counts.shared_atomics_on_one_address =
        std::max(counts.shared_atomics_on_one_address,
                 add_updates(access.warp.block.attachments.get<OnBlock>().updates, access));
    return;
  }
  const bool loads = access.kind == AccessKind::load;
  (loads ? counts.shared_load_requests : counts.shared_store_requests) += requests;
  (loads ? counts.shared_load_wavefronts : counts.shared_store_wavefronts) += cost.actual;
  if (loads) counts.shared_load_bytes += std::uint64_t{access.bytes} * std::popcount(access.lanes);
  counts.bank_conflicts += cost.actual - cost.ideal;
  keep_if_worst(counts.shared_example, access, cost);
}

}  // namespace

void Meter::install(Machine& machine) {
  struct IsInstalled {
    explicit IsInstalled(Machine& machine) { machine.install<Meter>(); }
  };
  machine.attachments.get<IsInstalled>(machine);
}

void Meter::on_repeat_offered(const Operation& /*operation*/, const Operation& earlier,
                              bool& is_refused) {
  is_refused |= earlier.attachments.find<Measured>() == nullptr;
}

void Meter::on_repeat(Operation& operation, const Operation& earlier) {
  operation.attachments.get<Measured>() = earlier.attachments.get<Measured>();
}

void Meter::on_grid_start(Grid& grid) { grid.attachments.get<OnGrid>(); }

void Meter::on_merge(Grid& grid, Journal& journal) {
  auto* whole = grid.attachments.find<OnGrid>();
  auto* part = journal.attachments.find<OnJournal>();
  if (whole == nullptr || part == nullptr) return;
  if (!std::exchange(part->is_known_to_grid, true)) whole->tallies.push_back(part->tally);
  for (const auto& [address, updates] : part->updates) {
    std::uint64_t& most =
        part->tally->counts_of_accesses(*updates.last).global_atomics_on_one_address;
    most = std::max(most, whole->updates[address].count += updates.count);
  }
  if (!part->updates.empty()) part->updates.clear();
}

void Meter::on_grid_end(Grid& grid) {
  const auto* whole = grid.attachments.find<OnGrid>();
  if (whole == nullptr) return;
  const auto measurement = std::make_shared<Measurement>(grid.launch, Tally(grid.reach));
  for (const auto& tally : whole->tallies) measurement->tally.add(*tally);
  grid.operation.attachments.get<Measured>() = {measurement};
}

void Meter::on_block_end(Block& block) {
  Tally& tally = *state_of(block).tally;
  OnBlock& state = block.attachments.get<OnBlock>();
  for (const Warp& warp : block.warps) {
    tally.threads_that_load += std::popcount(std::exchange(state.loaded[warp.index], 0));
    tally.threads_that_store += std::popcount(std::exchange(state.stored[warp.index], 0));
  }
  if (!state.updates.empty()) state.updates.clear();
}

void Meter::on_stretch(Warp& warp, const Stretch& stretch) {
  state_of(warp.block).tally->add(stretch);
}

void Meter::on_access(const Access& access) {
  const Space space = access.region->space;
  const MemoryEffect& effect = access.instruction.memory;
  if (space == Space::global) {
    OnBlock& block = access.warp.block.attachments.get<OnBlock>();
    (access.kind == AccessKind::load ? block.loaded : block.stored)[access.warp.index] |=
        access.lanes;
  }
  // These take other paths than loads and stores do.
  if (effect.route == Route::image || effect.route == Route::builtin ||
      effect.route == Route::barrier)
    return;
  OnJournal& state = state_of(access.warp.block);
  Counts& counts = state.tally->counts_of_accesses(access.instruction);
  if (space == Space::global) {
    count_global(access, state, counts);
  } else if (space == Space::shared) {
    count_shared(access, counts);
  } else if (space == Space::constant) {
    counts.constant_load_requests += access.is_continuation ? 0 : 1;
    counts.constant_load_addresses += distinct_addresses(access);
  } else if (effect.space != Space::param) {
    ++counts.local_requests;
  }
}

}  // namespace emulator::profile
