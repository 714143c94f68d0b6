#include "engine/block.hpp"

#include <cstring>
#include <span>
#include <utility>

#include "engine/grid.hpp"
#include "engine/machine.hpp"

namespace emulator {
namespace {

// A turn ends when it has added this much to its journal.
constexpr std::size_t journal_bytes_per_turn = 128 << 10;

}  // namespace

Block::Block(Grid& grid) : grid(grid), observers(grid.machine.observers) {
  warps.reserve(grid.launch.warps_per_block());
  while (warps.size() < grid.launch.warps_per_block()) warps.emplace_back(*this, warps.size());
}

void Block::start(std::uint64_t block_rank, Journal& first_journal) {
  journal = &first_journal;
  state = State::running;
  rank = block_rank;
  index = grid.launch.grid.index_of(rank);
  live_threads = grid.launch.block.count();
  cycles = 0;
  next_warp_ = 0;
  early_end.reset();
  for (Barrier& barrier : barriers) {
    if (barrier.arrived != 0) barrier = {};
  }
  for (const auto& region : shared) std::memset(region->data, unset_byte, region->size);
  for (Warp& warp : warps) warp.start();
  observers.on_block_start(*this);
}

void Block::take_turn(Journal& turns_journal, const Turn& turn) {
  thread_local const auto own_shapes = std::make_unique<ShapeCache>();
  shapes = own_shapes.get();
  journal = &turns_journal;
  const std::uint64_t generation = grid.machine.memory.generation();
  if (std::exchange(memory_generation_, generation) != generation) recent_regions = {};

  const std::uint64_t last_work = journal->work + turn.work;
  const std::size_t last_bytes = journal->bytes() + journal_bytes_per_turn;
  work_at_order = journal->work;
  do {
    state = run_warps(turn, last_bytes);
    if (state == State::running && journal->work - work_at_order > turn.free_work) return;
  } while (state == State::running && journal->work < last_work && journal->bytes() < last_bytes &&
           !grid.machine.is_interrupted);

  if (state == State::ended) {
    ++journal->blocks_ended;
    observers.on_block_end(*this);
  }
  // One warp must not be kept from its turn in order by others that always have more to do.
  if (state == State::running && std::ranges::any_of(warps, &Warp::needs_order))
    state = State::needs_order;
}

Block::State Block::run_warps(const Turn& turn, std::size_t most_journal_bytes) {
  const std::uint64_t earlier_changes = changes;
  // Of a pass that goes on from an earlier turn, too little is known to say that nothing moves.
  bool moved = next_warp_ != 0, spun = false, needs_order = false;
  for (Warp& warp : std::span(warps).subspan(std::exchange(next_warp_, 0))) {
    if (warp.ready.empty()) continue;
    if (warp.needs_order && journal->is_buffered) {
      needs_order = true;
      continue;
    }
    (warp.run(turn.slice) ? spun : moved) = true;
    if (journal->bytes() > most_journal_bytes ||
        grid.machine.is_interrupted.load(std::memory_order_relaxed)) {
      next_warp_ = (warp.index + 1) % warps.size();
      moved = true;
      break;
    }
  }
  if (live_threads == 0) return State::ended;
  if (moved || changes != earlier_changes) return State::running;
  if (needs_order) return State::needs_order;
  if (spun) return State::spinning;
  observers.on_block_stuck(*this);
  throw GridFailure{Fault::hang};
}

Region* Block::add_shared_region(std::uint32_t slot) {
  const SharedVariable* variable = grid.machine.program.shared_variables.in_slot(slot);
  if (variable == nullptr) return nullptr;
  const std::uint64_t bytes =
      slot == SharedVariable::dynamic_slot ? grid.launch.dynamic_shared_bytes : variable->bytes;
  auto& storage = shared_storage_.emplace_back(bytes / sizeof(Code::Constant) + 1);
  std::memset(static_cast<void*>(storage.data()), unset_byte, bytes);
  shared.push_back(
      std::make_unique<Region>(Region{.space = Space::shared,
                                      .address = variable->address(),
                                      .size = bytes,
                                      .data = reinterpret_cast<std::byte*>(storage.data()),
                                      .name = variable->name}));
  if (shared_by_slot_.size() <= slot) shared_by_slot_.resize(slot + 1);
  return shared_by_slot_[slot] = shared.back().get();
}

}  // namespace emulator
