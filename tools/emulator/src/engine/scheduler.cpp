#include "engine/scheduler.hpp"

#include <unistd.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "engine/endless_loop.hpp"
#include "engine/machine.hpp"
#include "support/host_threads.hpp"

namespace emulator {
namespace {

// Letting a host function end keeps the order of a run the same, but one may spin until the caller
// goes on. So the caller looks at it only this many times.
constexpr unsigned max_looks_at_host_function = 5000;

Work& as_work(Operation* operation) { return *static_cast<Work*>(operation); }

void add_predecessors(const WorkPointer& work, const WorkList& predecessors) {
  for (const WorkPointer& predecessor : predecessors) {
    if (!predecessor) continue;
    if (work->parent != nullptr) work->predecessors.push_back(predecessor.get());
    work->starts_at = std::max(work->starts_at, predecessor->ends_at);
    if (predecessor->complete) continue;
    predecessor->successors.push_back(work);
    ++work->blockers;
  }
}

}  // namespace

WorkPointer Scheduler::make_work(std::shared_ptr<const Task> task, std::string stream,
                                 const WorkList& predecessors) {
  auto work = std::make_shared<Work>();
  work->id = ++made_;
  work->kind = task->kind;
  work->name = task->name;
  work->origin = task->origin;
  work->stream = std::move(stream);
  work->task = std::move(task);
  work->before = known_;
  for (const WorkPointer& predecessor : predecessors) {
    if (!predecessor || predecessor->parent != nullptr) continue;
    work->before.add(predecessor->before);
    work->before.add(predecessor->place);
    work->substance.add(predecessor->substance);
  }
  return work;
}

// It extends any chain whose end comes before it, so there are no more chains than need be.
void Scheduler::join_chain(const WorkPointer& work, const WorkList& predecessors) {
  auto last = std::ranges::find_first_of(last_of_chain_, predecessors);
  if (last == last_of_chain_.end()) {
    last = std::ranges::find_if(
        last_of_chain_, [&](const WorkPointer& end) { return work->before.holds(end->place); });
  }
  if (last == last_of_chain_.end()) last = last_of_chain_.insert(last, nullptr);
  work->place = {static_cast<std::uint32_t>(last - last_of_chain_.begin()),
                 *last ? (*last)->place.number + 1 : 1};
  if (work->kind != Operation::Kind::marker) work->substance.add(work->place);
  *last = work;
}

WorkPointer Scheduler::enqueue(std::shared_ptr<const Task> task, std::string stream,
                               const WorkList& predecessors) {
  WorkPointer work = make_work(std::move(task), std::move(stream), predecessors);
  join_chain(work, predecessors);
  work->starts_at = machine_.clock.now();
  add_predecessors(work, predecessors);
  machine_.observers.on_enqueue(*work);
  if (work->blockers == 0) ready_.insert(work);
  return work;
}

WorkPointer Scheduler::enqueue_child(std::shared_ptr<const Task> task, const WorkList& predecessors,
                                     bool is_tail_launch, Warp& warp, unsigned lane) {
  Work& parent = as_work(&warp.block.grid.operation);
  WorkPointer work = make_work(std::move(task), "a stream of its parent grid", {});
  work->root = parent.root;
  work->parent = &parent;
  work->depth = parent.depth + 1;
  work->is_tail_launch = is_tail_launch;
  add_predecessors(work, predecessors);
  as_work(parent.root).descendants.push_back(work);
  parent.children.push_back(work);
  ++parent.open_children;
  ++children_not_started_;
  machine_.observers.on_enqueue(*work);
  machine_.observers.on_device_enqueue(*work, warp, lane);
  if (!is_tail_launch && work->blockers == 0) ready_.insert(work);
  return work;
}

// Tells the host of this work, and all before it. False if that had failed.
bool Scheduler::make_known(const Work& work) {
  machine_.clock.wait_until(work.ends_at);
  if (known_.holds(work.place)) return true;
  known_.add(work.before);
  known_.add(work.place);
  machine_.repeats.distrust_host_memory();
  machine_.observers.on_host_wait();
  return !work.failed;
}

// A host function can tell any of the host's threads how far its stream has got.
bool Scheduler::informs_host(const Work& work) const {
  return work.kind == Operation::Kind::host_function && first_fault_.fault == Fault::none;
}

// Tail launches follow the parent's other children, and then each other.
void Scheduler::release_tail_launches(Work& parent) {
  WorkList before;
  for (const WorkPointer& child : parent.children) {
    if (!child->is_tail_launch) before.push_back(child);
  }
  for (const WorkPointer& child : std::exchange(parent.children, {})) {
    child->starts_at = std::max(child->starts_at, parent.ends_at);
    if (!child->is_tail_launch) continue;
    add_predecessors(child, std::exchange(before, {child}));
    if (child->blockers == 0) ready_.insert(child);
  }
}

void Scheduler::finish(Work& finished) {
  finished.activity.reset();
  machine_.clock.place(finished);
  machine_.observers.on_operation_end(finished);
  finished.finished = true;
  finished.task.reset();
  release_tail_launches(finished);
  for (Work* work = &finished; work->finished && work->open_children == 0;) {
    work->complete = true;
    machine_.observers.on_operation_complete(*work);
    for (const WorkPointer& successor : std::exchange(work->successors, {})) {
      successor->starts_at = std::max(successor->starts_at, work->ends_at);
      if (--successor->blockers == 0) ready_.insert(successor);
    }
    if (work->parent == nullptr) {
      work->descendants = {};
      std::erase_if(families_, [&](const WorkPointer& root) { return root.get() == work; });
      return;
    }
    Work& parent = as_work(work->parent);
    parent.failed |= work->failed;
    parent.ends_at = std::max(parent.ends_at, work->ends_at);
    --parent.open_children;
    work = &parent;
  }
  if (finished.parent == nullptr)
    families_.push_back(std::static_pointer_cast<Work>(finished.shared_from_this()));
}

void Scheduler::start(const WorkPointer& work) {
  if (work->parent != nullptr) --children_not_started_;
  if (informs_host(*work)) {
    known_.add(work->before);
    machine_.repeats.distrust_host_memory();
    machine_.observers.on_host_wait();
  }
  machine_.observers.on_operation_start(*work);
  work->failed = first_fault_.fault != Fault::none;
  if (!work->failed || work->task->runs_after_fault) work->activity = work->task->start(*work);
}

Progress Scheduler::take_turn(const WorkPointer& work) {
  // A host function that has started cannot be stopped.
  work->failed = first_fault_.fault != Fault::none;
  const bool goes_on =
      work->activity && (!work->failed || work->kind == Operation::Kind::host_function);
  const Progress progress = goes_on ? work->activity->advance() : Progress::finished;
  if (progress != Progress::finished) {
    stalled_.push_back(work);
    return progress;
  }
  finish(*work);
  if (informs_host(*work)) make_known(*work);
  return progress;
}

// Runs all that is ready, and gives one turn to each piece of stalled work.
Progress Scheduler::advance() {
  bool moved = false;
  bool on_host = false;
  const auto run_ready = [&] {
    while (!ready_.empty()) {
      const WorkPointer work = ready_.extract(ready_.begin()).value();
      start(work);
      take_turn(work);
      moved = true;
    }
  };
  const WorkList earlier = std::exchange(stalled_, {});
  run_ready();
  for (const WorkPointer& work : earlier) {
    const Progress progress = take_turn(work);
    moved |= progress == Progress::finished || progress == Progress::some;
    on_host |= progress == Progress::on_host;
    run_ready();
  }
  if (moved) return Progress::some;
  return on_host ? Progress::on_host : Progress::none;
}

// A GPU goes on working while the host makes no calls, and the host may be spinning on its result.
void Scheduler::run_stalled_work_in_background() {
  std::unique_lock lock(machine_.lock);
  passive_threads.push_back(gettid());
  for (;;) {
    work_has_stalled_.wait(lock, [&] { return !stalled_.empty(); });
    let_other_threads_in(2000);
    machine_.stop_if_it_cannot_go_on([&] { advance(); });
  }
}

void Scheduler::let_other_threads_in(unsigned microseconds) {
  machine_.lock.unlock();
  std::this_thread::sleep_for(std::chrono::microseconds(microseconds));
  machine_.lock.lock();
}

void Scheduler::run_what_can_run() {
  if (!ready_.empty()) advance();
  const auto may_end_soon = [](const WorkPointer& work) {
    return work->activity->is_busy_on_host() && ++work->looks < max_looks_at_host_function;
  };
  while (std::ranges::any_of(stalled_, may_end_soon)) {
    let_other_threads_in(20);
    advance();
  }
  if (stalled_.empty()) return;
  if (!std::exchange(has_background_thread_, true)) {
    std::thread([this] { run_stalled_work_in_background(); }).detach();
  }
  work_has_stalled_.notify_one();
}

bool Scheduler::stalled_work_cannot_free_itself() const {
  std::vector<const EndlessLoop*> loops;
  for (const WorkPointer& work : stalled_) {
    if (const EndlessLoop* loop = work->activity->endless_loop()) loops.push_back(loop);
  }
  return !loops.empty() && std::ranges::all_of(loops, [&](const EndlessLoop* loop) {
    const auto may_end_it = [&](const EndlessLoop* other) {
      return loop->may_end_because_of(*other);
    };
    return loop->still_holds() && std::ranges::none_of(loops, may_end_it);
  });
}

// The threads are looked at one after another, so one may wake another that has been passed. And
// with the lock held, a thread that is about to make a call would look blocked.
bool Scheduler::host_cannot_act() {
  const std::vector<pid_t> passive = passive_threads;
  const std::uint64_t made = made_;
  machine_.lock.unlock();
  bool all_are_blocked = true;
  for (int look = 0; look < 3 && all_are_blocked; ++look) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    all_are_blocked = others_are_blocked(passive);
  }
  machine_.lock.lock();
  return all_are_blocked && made == made_ && passive == passive_threads;
}

void Scheduler::run_until_complete(const WorkList& works) {
  const auto done = [&] {
    return std::ranges::all_of(works,
                               [](const WorkPointer& work) { return !work || work->complete; });
  };
  if (done()) return;
  passive_threads.push_back(gettid());
  for (Progress progress = advance(); !done(); progress = advance()) {
    if (progress != Progress::some && stalled_work_cannot_free_itself() && host_cannot_act() &&
        advance() != Progress::some && stalled_work_cannot_free_itself()) {
      (*std::ranges::find_if(stalled_, [](const WorkPointer& work) {
        return work->activity->endless_loop();
      }))->activity->declare_deadlock();
    }
    let_other_threads_in(progress == Progress::some ? 1 : 200);
  }
  std::erase(passive_threads, gettid());
}

bool Scheduler::wait_for(const WorkList& works) {
  run_until_complete(works);
  bool succeeded = true;
  for (const WorkPointer& work : works) {
    if (work) succeeded &= make_known(*work);
  }
  settle_nearly_done_work();
  machine_.output.flush();
  return succeeded;
}

bool Scheduler::is_ready(const WorkList& works) {
  advance();
  bool all_are_ready = true;
  for (const WorkPointer& work : works) {
    if (work && !is_known_complete(*work))
      all_are_ready &= std::exchange(work->queried, true) && work->complete;
  }
  return all_are_ready;
}

void Scheduler::note_nearly_done(const WorkPointer& work) {
  if (!work->failed) nearly_done_.push_back(work);
}

void Scheduler::settle_nearly_done_work() {
  for (const WorkPointer& work : std::exchange(nearly_done_, {})) make_known(*work);
}

void Scheduler::set_fault(Work& work, Fault fault) {
  work.failed = true;
  first_fault_ = {fault, work.name};
}

}  // namespace emulator
