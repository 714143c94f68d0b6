#include "profile/meter.hpp"

#include <utility>

#include "profile/counting.hpp"
#include "profile/estimate/block_model.hpp"
#include "profile/estimate/copy_timer.hpp"

namespace emulator::profile {
namespace {

using Route = MemoryEffect::Route;

struct OnJournal {
  explicit OnJournal(const Reach& reach) : tally(std::make_shared<Tally>(reach)) {}
  std::shared_ptr<Tally> tally;
  bool is_known_to_grid = false;
  // Since it was last merged.
  std::vector<Updates> updates;
  std::vector<Request> requests;
  std::vector<Spread::BlockTimes> blocks;
};

struct OnGrid {
  OnGrid(L2Cache& l2, const Grid& grid)
      : l2_use(l2, grid, l1_lines_for(grid)),
        spread(grid.machine.card.multiprocessors, grid.max_resident) {}
  std::vector<std::shared_ptr<Tally>> tallies;
  UpdatesByAddress updates;
  L2Use l2_use;
  Spread spread;
};

struct OnBlock {
  OnBlock(const Plans& plans, const Block& block) : model(plans, block) {}
  BlockModel model;
  std::array<Mask, max_threads_per_block / warp_size> loaded{}, stored{};  // for each warp
  UpdatesByAddress updates;
};

OnJournal& journal_of(const Block& block) {
  return block.journal->attachments.get<OnJournal>(block.grid.reach);
}

// Null in a grid that started before there was a meter.
OnBlock* state_of(const Block& block, const Plans& plans) {
  if (auto* state = block.attachments.find<OnBlock>()) return state;
  return block.grid.attachments.find<OnGrid>() != nullptr
             ? &block.attachments.get<OnBlock>(plans, block)
             : nullptr;
}

}  // namespace

Meter& Meter::of(Machine& machine) {
  struct Installed {
    explicit Installed(Machine& machine) : meter(machine.install<Meter>(machine)) {
      machine.install<CopyTimer>(machine, meter.constants());
    }
    Meter& meter;
  };
  return machine.attachments.get<Installed>(machine).meter;
}

Meter::Meter(Machine& machine) : plans_(machine.card) {
  for (const auto& [address, allocation] : machine.memory.all()) {
    if (!allocation->freed) L2Cache::add_allocation(*allocation);
  }
}

void Meter::on_transfer(const Transfer& transfer) {
  if (!transfer.to || transfer.to->allocation == nullptr) return;
  const Rows& rows = *transfer.to;
  l2_.note_copied_to(*rows.allocation,
                     {rows.first.first, rows[rows.count - 1].end() - rows.first.first});
}

void Meter::on_repeat_offered(const Operation& /*operation*/, const Operation& earlier,
                              bool& is_refused) {
  const auto* measured = earlier.attachments.find<Measured>();
  is_refused |= measured == nullptr || (profiles != 0 && !(*measured)->detail);
}

void Meter::on_repeat(Operation& operation, const Operation& earlier) {
  (operation.attachments.get<Measured>() = earlier.attachments.get<Measured>())->time(operation);
}

void Meter::on_grid_start(Grid& grid) {
  plans_.learn(grid.reach);
  grid.attachments.get<OnGrid>(l2_, grid);
}

void Meter::on_commit(Grid& grid, std::span<Journal* const> journals, Shard shard) {
  for (const Journal* journal : journals) {
    if (const auto* part = journal->attachments.find<OnJournal>())
      grid.attachments.find<OnGrid>()->l2_use.serve(part->requests, shard);
  }
}

void Meter::on_merge(Grid& grid, Journal& journal) {
  auto* part = journal.attachments.find<OnJournal>();
  if (part == nullptr) return;
  OnGrid& whole = *grid.attachments.find<OnGrid>();
  if (!std::exchange(part->is_known_to_grid, true)) whole.tallies.push_back(part->tally);
  if (!journal.is_buffered) whole.l2_use.serve(part->requests, {});
  for (const Spread::BlockTimes& block : part->blocks) whole.spread.add(block);
  for (const auto& [address, instruction, count] : part->updates) {
    std::uint64_t& most =
        part->tally->counts_of_accesses(*instruction).global_atomics_on_one_address;
    most = std::max(most, whole.updates.add(address, count));
  }
  part->updates.clear();
  part->requests.clear();
  part->blocks.clear();
}

void Meter::on_grid_end(Grid& grid) {
  const auto* whole = grid.attachments.find<OnGrid>();
  if (whole == nullptr) return;
  Tally tally(grid.reach);
  for (const auto& part : whole->tallies) tally.add(*part);
  const auto measurement = std::make_shared<Measurement>(grid, std::move(tally), whole->spread,
                                                         whole->l2_use, plans_, profiles != 0);
  measurement->time(grid.operation);
  grid.operation.attachments.get<Measured>() = {measurement};
}

void Meter::on_block_start(Block& block) {
  if (OnBlock* state = state_of(block, plans_)) state->model.start(block);
}

void Meter::on_block_end(Block& block) {
  OnBlock* state = state_of(block, plans_);
  if (state == nullptr) return;
  OnJournal& journal = journal_of(block);
  journal.blocks.push_back(state->model.end());
  for (const Warp& warp : block.warps) {
    journal.tally->threads_that_load += std::popcount(std::exchange(state->loaded[warp.index], 0));
    journal.tally->threads_that_store += std::popcount(std::exchange(state->stored[warp.index], 0));
  }
  state->updates.clear();
}

void Meter::on_barrier(Block& block, unsigned /*barrier*/) {
  if (OnBlock* state = state_of(block, plans_)) state->model.pass_barrier();
}

[[gnu::flatten]] void Meter::on_stretch(Warp& warp, const Stretch& stretch) {
  OnBlock* state = state_of(warp.block, plans_);
  if (state == nullptr) return;
  state->model.add(warp, stretch);
  journal_of(warp.block).tally->add(stretch);
}

[[gnu::flatten]] void Meter::on_access(const Access& access) {
  const Block& block = access.warp.block;
  const MemoryEffect& effect = access.instruction.memory;
  OnBlock* state = state_of(block, plans_);
  if (state == nullptr) return;
  const Space space = access.region->space;
  if (space == Space::global)
    (access.kind == AccessKind::load ? state->loaded : state->stored)[access.warp.index] |=
        access.lanes;
  if (effect.route == Route::builtin || effect.route == Route::barrier ||
      effect.space == Space::param)
    return;

  OnJournal& journal = journal_of(block);
  Counts& counts = journal.tally->counts_of_accesses(access.instruction);
  if (space == Space::global) {
    const Footprint& footprint = footprint_of(access);
    // Textures take another path than loads do.
    if (effect.route != Route::image)
      count_global(access, footprint.sectors, journal.updates, counts);
    const std::size_t earlier = journal.requests.size();
    state->model.add_global(access, footprint, counts.near, journal.requests);
    block.journal->observers_bytes += (journal.requests.size() - earlier) * sizeof(Request);
  } else if (space == Space::shared) {
    const Cost cost = wavefronts_of(access);
    count_shared(access, cost, state->updates, counts);
    state->model.add_shared(access, cost, counts.near);
  } else if (space == Space::constant) {
    const unsigned addresses = distinct_addresses(access);
    counts.constant_load_requests += access.is_continuation ? 0 : 1;
    counts.constant_load_addresses += addresses;
    state->model.add_constant(access, addresses, counts.near);
  } else {
    ++counts.local_requests;
    state->model.add_local(access, counts.near);
  }
}

}  // namespace emulator::profile
