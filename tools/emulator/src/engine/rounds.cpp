#include "engine/rounds.hpp"

#include <algorithm>
#include <utility>

#include "engine/float_environment.hpp"
#include "engine/machine.hpp"

namespace emulator {
namespace {

// Work is counted in instructions, once for each warp. One takes the host a few nanoseconds.

// Less than this is not worth waking another thread for.
constexpr std::uint64_t small_work = 16 << 10;
constexpr std::size_t small_journals = 64 << 10;

constexpr Turn first_turn{.work = small_work, .slice = 2048};
constexpr Turn long_turn{.work = 256 << 10, .slice = 2048};
constexpr Turn turn_among_others{.work = 16 << 10, .slice = 256, .free_work = 1024};

// Short blocks are handed out in groups of about this size.
constexpr std::uint64_t work_per_group = 64 << 10;
constexpr std::size_t journal_bytes_per_group = 48 << 10;

bool goes_in_order(const Block& block) {
  return block.state == Block::State::needs_order || block.state == Block::State::spinning;
}

}  // namespace

void Rounds::retire_ended_blocks() {
  for (std::unique_ptr<Block>& block : grid_.resident) {
    if (block->state == Block::State::ended) idle_.push_back(std::move(block));
  }
  std::erase(grid_.resident, nullptr);
}

void Rounds::run_one() {
  retire_ended_blocks();  // one may have ended in a turn between rounds
  const std::uint64_t ended_before = grid_.blocks_ended;
  const std::uint64_t blocks_left = grid_.launch.grid.count() - grid_.blocks_ended;
  if (blocks_left == 0) return;
  if (grid_.resident.empty() && (grid_.work < small_work || blocks_left == 1)) {
    start_block_in_order();
  } else if (blocks_left == 1) {
    take_turn_in_order(*grid_.resident[0], long_turn);
  } else {
    std::vector<Task> tasks = plan();
    if (!tasks.empty()) run_side_by_side(tasks);
    run_those_that_need_order();
  }
  retire_ended_blocks();

  rounds_with_no_end_ = grid_.blocks_ended == ended_before ? rounds_with_no_end_ + 1 : 0;
  const bool some_may_wait =
      std::ranges::any_of(grid_.resident, [](const auto& block) { return goes_in_order(*block); });
  if (rounds_with_no_end_ >= 2 && some_may_wait)
    window_ = std::max<std::uint64_t>(window_, grid_.resident.size() + max_tasks);
}

bool Rounds::fill_the_card() {
  window_ = grid_.max_resident;
  return grid_.blocks_started < grid_.launch.grid.count() &&
         grid_.resident.size() < grid_.max_resident;
}

std::unique_ptr<Block> Rounds::idle_block() {
  if (const std::lock_guard lock(idle_lock_); !idle_.empty()) {
    std::unique_ptr<Block> block = std::move(idle_.back());
    idle_.pop_back();
    return block;
  }
  return std::make_unique<Block>(grid_);
}

// A small launch needs no journals and no other threads, and a large one starts like a small one.
void Rounds::start_block_in_order() {
  Block& block = *grid_.resident.emplace_back(idle_block());
  block.start(grid_.blocks_started++, journal_in_order_);
  take_turn_in_order(block, first_turn);
  work_per_task_ = grid_.work / grid_.blocks_started;
}

void Rounds::take_turn_in_order(Block& block, const Turn& turn) {
  try {
    block.take_turn(journal_in_order_, turn);
  } catch (...) {
    journal_in_order_.failure = std::current_exception();
  }
  merge(journal_in_order_);
  grid_.machine.memory.forget_old();
}

void Rounds::run_those_that_need_order() {
  for (const auto& block : grid_.resident) {
    if (goes_in_order(*block)) take_turn_in_order(*block, turn_among_others);
  }
}

std::vector<Rounds::Task> Rounds::plan() {
  std::vector<Task> tasks;
  for (const auto& block : grid_.resident) {
    if (block->state == Block::State::running) tasks.push_back({block.get()});
  }
  const std::uint64_t resident = grid_.resident.size();
  const std::uint64_t room = std::min(window_, grid_.max_resident);
  const std::uint64_t new_tasks =
      std::min<std::uint64_t>(room - std::min(room, resident), max_tasks);
  std::uint64_t blocks =
      std::min(grid_.launch.grid.count() - grid_.blocks_started, new_tasks * blocks_per_task_);
  // Blocks that wait for each other must not outnumber those that a card holds.
  if (grid_.reach.communicates) blocks = std::min(blocks, grid_.max_resident - resident);
  for (std::uint64_t left = std::min(new_tasks, blocks); left > 0; --left) {
    const std::uint64_t count = blocks / left;
    tasks.push_back({.ranks = {grid_.blocks_started, count}});
    grid_.blocks_started += count;
    blocks -= count;
  }
  return tasks;
}

void Rounds::run_side_by_side(std::vector<Task>& tasks) {
  Workers& workers = grid_.machine.workers;
  spares_.resize(workers.count());
  std::vector<Journal*> journals;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (i == journals_.size()) journals_.push_back(std::make_unique<Journal>(true));
    journals.push_back(journals_[i].get());
  }
  const auto run_task = [&](unsigned task, unsigned worker) {
    run(tasks[task], *journals[task], spares_[worker]);
  };
  if (work_per_task_ * tasks.size() < small_work) {
    for (unsigned task = 0; task < tasks.size(); ++task) run_task(task, 0);
  } else {
    workers.run(tasks.size(), run_task);
  }

  std::uint64_t work = 1, bytes = 1, blocks = 0;
  bool all_ended = true;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    work += journals[i]->work;
    bytes += journals[i]->bytes();
    blocks += journals[i]->blocks_ended;
    all_ended &= tasks[i].unfinished.empty();
    std::ranges::move(tasks[i].unfinished, std::back_inserter(grid_.resident));
  }
  const std::uint64_t fitting =
      std::min(work_per_group * blocks / work, journal_bytes_per_group * blocks / bytes);
  const std::uint64_t earlier_size =
      std::exchange(blocks_per_task_,
                    all_ended ? std::clamp<std::uint64_t>(fitting, 1, 8 * blocks_per_task_) : 1);
  work_per_task_ =
      work / tasks.size() * std::max<std::uint64_t>(blocks_per_task_ / earlier_size, 1);

  // The blocks after one that fails count as never having run.
  const auto failed =
      std::ranges::find_if(journals, [](Journal* journal) { return journal->failure != nullptr; });
  if (failed != journals.end()) journals.erase(failed + 1, journals.end());
  commit(journals);
  for (Journal* journal : journals) merge(*journal);
}

void Rounds::run(Task& task, Journal& journal, std::unique_ptr<Block>& spare) {
  const DefaultFloatEnvironment environment;
  const MachineLock::Borrowed lock;
  try {
    if (task.resident != nullptr) task.resident->take_turn(journal, long_turn);
    for (std::uint64_t rank = task.ranks.first; rank < task.ranks.end(); ++rank) {
      std::unique_ptr<Block> block = spare ? std::move(spare) : idle_block();
      Block& started = *task.unfinished.emplace_back(std::move(block));
      started.start(rank, journal);
      started.take_turn(journal, long_turn);
      if (started.state != Block::State::ended) continue;
      spare = std::move(task.unfinished.back());
      task.unfinished.pop_back();
    }
  } catch (...) {
    journal.failure = std::current_exception();
  }
  journal.updates.close();
}

void Rounds::commit(std::span<Journal* const> journals) {
  Workers& workers = grid_.machine.workers;
  std::size_t bytes = 0;
  for (const Journal* journal : journals) bytes += journal->bytes();
  if (bytes == 0) return;
  const unsigned shards =
      bytes < small_journals ? 1 : std::min(workers.count(), Shard::bucket_count);
  workers.run(shards, [&](unsigned index, unsigned /*worker*/) {
    const DefaultFloatEnvironment environment;
    const Shard shard = Shard::number(index, shards);
    for (Journal* journal : journals) {
      journal->stores.commit(shard);
      journal->updates.commit(shard);
    }
    grid_.machine.observers.on_commit(grid_, journals, shard);
  });
}

void Rounds::merge(Journal& journal) {
  Machine& machine = grid_.machine;
  machine.observers.on_merge(grid_, journal);
  journal.stores.clear();
  journal.updates.clear();
  journal.observers_bytes = 0;
  grid_.work += std::exchange(journal.work, 0);
  grid_.blocks_ended += std::exchange(journal.blocks_ended, 0);
  machine.output.take_from(journal, machine.limits.printf_bytes);
  std::ranges::move(journal.diagnostics, std::back_inserter(grid_.diagnostics));
  journal.diagnostics.clear();
  if (journal.failure) std::rethrow_exception(journal.failure);
}

}  // namespace emulator
