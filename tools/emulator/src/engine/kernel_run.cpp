#include "engine/kernel_run.hpp"

#include <algorithm>

#include "engine/float_environment.hpp"
#include "engine/machine.hpp"

namespace emulator {
namespace {

// Work is counted in instructions, once for each warp. The search for an endless loop is slow, so
// it waits for one of these two, and for four times as long after each search that finds nothing.
constexpr std::uint64_t spinning_rounds_before_search = 4;
constexpr std::uint64_t work_before_search = 16 << 20;

// A kernel that has polled for this long, with no block ending, lets other work have a turn.
constexpr std::uint64_t work_before_pause = 2 << 20;

}  // namespace

KernelRun::KernelRun(Machine& machine, const Launch& launch, Work& work)
    : work_(work), grid_(machine, launch, work), recording_(machine.repeats, launch, work) {}

Progress KernelRun::advance() {
  const Observers& observers = grid_.machine.observers;
  const DefaultFloatEnvironment environment;
  if (std::exchange(has_started_, true)) {
    observers.on_grid_resume(grid_);
  } else {
    observers.on_grid_start(grid_);
  }
  Progress progress = Progress::finished;
  try {
    if (grid_.fault == Fault::none)
      progress = recording_.while_watching([&] { return run_rounds(); });
  } catch (const GridFailure& failure) {
    grid_.fault = failure.fault;
  } catch (const Unsupported&) {
    grid_.make_reports();
    throw;
  }
  grid_.make_reports();
  if (progress != Progress::finished) {
    recording_.give_up();
    return progress;
  }
  observers.on_grid_end(grid_);
  if (grid_.fault != Fault::none) {
    grid_.machine.scheduler.set_fault(work_, grid_.fault);
  } else {
    recording_.finish(grid_.work);
  }
  return Progress::finished;
}

Progress KernelRun::run_rounds() {
  if (loop_ && loop_->still_holds()) {
    if (!loop_->drifting.empty()) rounds_.run_one();  // the host may be watching that
    if (loop_->still_holds() && !rounds_.are_over()) return Progress::none;
  }
  if (std::exchange(loop_, {})) lull_ = {};
  const std::uint64_t first_work = grid_.work;
  while (!rounds_.are_over()) {
    rounds_.run_one();
    grid_.machine.observers.on_round_end(grid_);

    if (grid_.machine.is_ending && !rounds_.are_over()) return Progress::some;

    const std::uint64_t blocks = grid_.blocks_started + grid_.blocks_ended;
    if (blocks != lull_.blocks) {
      lull_ = {blocks, grid_.work};
    } else if (is_stuck()) {
      return Progress::none;
    } else if (grid_.reach.communicates &&
               grid_.work - std::max(first_work, lull_.first_work) > work_before_pause &&
               std::ranges::any_of(grid_.resident, &Block::has_polled)) {
      return Progress::some;
    }
  }
  return Progress::finished;
}

bool KernelRun::is_stuck() {
  const auto spins = [](const auto& block) { return block->state == Block::State::spinning; };
  lull_.spinning_rounds += std::ranges::all_of(grid_.resident, spins) ? 1 : 0;
  const unsigned growth = 2 * lull_.searches;
  if (lull_.spinning_rounds < spinning_rounds_before_search << growth &&
      grid_.work - lull_.first_work < work_before_search << growth) {
    return false;
  }
  std::optional<EndlessLoop> loop = find_endless_loop(grid_, rounds_, 8U << lull_.searches++);
  // What it waits for may come from a block that has yet to start.
  if (loop && !loop->awaited.empty() && rounds_.fill_the_card()) return false;
  loop_ = std::move(loop);
  return loop_.has_value();
}

void KernelRun::declare_deadlock() {
  grid_.machine.observers.on_deadlock(grid_);
  grid_.fault = Fault::hang;
}

std::unique_ptr<Activity> start_kernel(Machine& machine, const Launch& launch, Work& work) {
  if (machine.repeats.replay(launch, work)) return nullptr;
  return std::make_unique<KernelRun>(machine, launch, work);
}

}  // namespace emulator
