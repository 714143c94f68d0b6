// Runs a warp. Of its paths, the one that is furthest behind goes first, so that lanes which have
// diverged meet again. Lanes that spin are the exception: they may be waiting for the others.
#include "engine/warp.hpp"

#include <algorithm>
#include <utility>

#include "engine/access.hpp"
#include "engine/machine.hpp"

namespace emulator {
namespace {

constexpr unsigned max_call_depth = 4096;

bool is_behind(const Path& a, const Path& b) {
  if (a.frame->depth != b.frame->depth) return a.frame->depth > b.frame->depth;
  return a.frame == b.frame && a.next < b.next;
}

// Adds lanes to a list, joining those that are already at the same place.
[[gnu::always_inline]] inline void add_path(std::vector<Path>& paths, const Path& added) {
  for (Path& path : paths) {
    if (path.next == added.next && path.frame == added.frame) {
      path.lanes |= added.lanes;
      return;
    }
  }
  paths.emplace_back() = added;
}

// Calls visit(value, lanes) for each value that an operand has among `lanes`.
template <class Visit>
void for_each_value(const Warp& warp, const Operand& operand, Mask lanes, Visit visit) {
  while (lanes != 0) {
    const std::uint64_t value = warp.value(operand, first_lane(lanes));
    const Mask same =
        lanes & lanes_where([&](unsigned lane) { return warp.value(operand, lane) == value; });
    visit(value, same);
    lanes &= ~same;
  }
}

bool is_recursive(const Frame& frame) {
  const Frame* caller = frame.caller;
  while (caller != nullptr && &caller->code != &frame.code) caller = caller->caller;
  return caller != nullptr;
}

}  // namespace

Warp::Warp(Block& block, unsigned index) : block(block), index(index) {
  const Launch& launch = block.grid.launch;
  const unsigned first = index * warp_size;
  for (unsigned lane = 0; lane < warp_size && first + lane < launch.block.count(); ++lane) {
    const Dim3 thread = launch.block.index_of(first + lane);
    thread_index[0][lane] = thread.x;
    thread_index[1][lane] = thread.y;
    thread_index[2][lane] = thread.z;
    present |= lane_bit(lane);
  }
  kernel_frame = std::make_unique<Frame>(launch.kernel->code(), nullptr, nullptr);
  enter(*kernel_frame);
  for (const std::uint32_t hoisted : frame->code.prologue) {
    const Instruction& instruction = frame->code.instructions[hoisted];
    instruction.execute(*this, instruction, all_lanes);
  }
}

void Warp::start() {
  live = present;
  enter(*kernel_frame);
  ready.push_back({kernel_frame->code.instructions.data(), frame, present});
  poll_signature = last_poll_signature = 0;
  is_parted_by_spin_ = false;
}

bool Warp::run(std::uint32_t slice) {
  work_left_ = slice;
  polled = needs_order = false;
  while (!ready.empty() && work_left_ > 0 && !needs_order) {
    if (block.observers.on_stretch.empty()) {
      follow<false>(take_first_ready());
    } else {
      follow<true>(take_first_ready());
    }
  }
  block.journal->work += slice - work_left_;
  if (deferred.empty()) return false;
  for (const Path& path : deferred) add_path(ready, path);
  deferred.clear();
  return true;
}

Path Warp::take_first_ready() {
  const auto first = std::ranges::min_element(ready, is_behind);
  const Path path = *first;
  ready.erase(first);
  return path;
}

// Runs one path until it splits, stops, or catches up with another.
template <bool tells_of_stretches>
void Warp::follow(Path path) {
  enter(*path.frame);
  const Instruction* const code = frame->code.instructions.data();
  const Instruction* meeting = code + frame->code.instructions.size();
  for (const Path& other : ready) {
    if (other.frame == frame) meeting = std::min(meeting, other.next);
  }

  const Instruction* at = path.next;
  const Instruction* first = at;  // of those that have not been counted
  const auto count_up_to = [&](const Instruction* end, Mask lanes_of_last) {
    work_left_ -= end - first;
    if (tells_of_stretches && end != first) {
      block.observers.on_stretch(*this, Stretch{first, end - 1, path.lanes, lanes_of_last});
    }
    first = end;
  };

  while (at < meeting) {
    if (at->is_simple && watchers == 0) [[likely]] {
      at->execute(*this, *at, path.lanes);
      at += at->step;
      continue;
    }
    const Mask lanes = at->guarded ? path.lanes & predicate(at->guard) : path.lanes;
    if (at->ordering != Ordering::free && lanes != 0 && !may_run(*at)) break;
    if (at->matrix != nullptr && must_wait_for_others(path.lanes)) [[unlikely]] {
      count_up_to(at, path.lanes);
      return add_path(deferred, {at, frame, path.lanes, path.branch});
    }
    if (watchers != 0) block.observers.on_instruction(*this, *at, path.lanes, lanes);
    if (lanes == 0 || at->flow == Flow::next) {
      if (lanes != 0) at->execute(*this, *at, lanes);
      if (at->guarded) count_up_to(at + 1, lanes);
      ++at;
      continue;
    }
    count_up_to(at + 1, lanes);
    if (at->flow == Flow::branch && lanes == path.lanes) {
      const Instruction* target = code + at->immediate;
      if (at->guarded) path.branch = at;
      if (target <= at && should_pause_loop()) {
        is_parted_by_spin_ |= polled && lanes != live;
        return add_path(polled ? deferred : ready, {target, frame, lanes, path.branch});
      }
      first = at = target;
    } else {
      if (lanes != path.lanes) add_path(ready, {at + 1, frame, path.lanes & ~lanes, at});
      return transfer_control(*at, {at, frame, lanes, at->guarded ? at : path.branch});
    }
  }
  count_up_to(at, path.lanes);
  add_path(ready, {at, frame, path.lanes, path.branch});
}

bool Warp::may_run(const Instruction& instruction) {
  if (instruction.ordering == Ordering::unless_deferred && block.grid.defers_updates) return true;
  block.work_at_order = block.journal->work;
  needs_order = block.journal->is_buffered;
  return !needs_order;
}

// A loop that has read the same values twice running is spinning. One that polls in some other way
// is found when it has used up its slice.
bool Warp::should_pause_loop() {
  if (work_left_ <= 0) return true;
  if (poll_signature == 0) return false;
  const std::uint64_t signature = std::exchange(poll_signature, 0);
  return signature == std::exchange(last_poll_signature, signature);
}

// A matrix instruction needs the whole warp, so it waits for lanes that a spin has held back.
bool Warp::must_wait_for_others(Mask lanes) {
  is_parted_by_spin_ &= lanes != live;
  return is_parted_by_spin_ && (!ready.empty() || !deferred.empty());
}

void Warp::transfer_control(const Instruction& instruction, const Path& taken) {
  const Instruction* const code = frame->code.instructions.data();
  const Mask lanes = taken.lanes;
  switch (instruction.flow) {
    case Flow::branch:
      return add_path(ready, {code + instruction.immediate, frame, lanes, taken.branch});
    case Flow::indexed_branch:
      return for_each_value(*this, instruction.in[0], lanes, [&](std::uint64_t value, Mask same) {
        const auto& targets = frame->code.branch_tables[instruction.immediate];
        if (value >= targets.size()) throw GridFailure{Fault::trap};
        add_path(ready, {code + targets[value], frame, same, &instruction});
      });
    case Flow::call:
      return call(instruction, lanes);
    case Flow::ret:
      return frame->caller != nullptr ? leave(lanes) : end(taken);
    case Flow::exit:
      return end(taken);
    default:
      add_path(waiting, taken);
      return instruction.execute(*this, instruction, lanes);
  }
}

void Warp::call(const Instruction& instruction, Mask lanes) {
  Machine& machine = block.grid.machine;
  for_each_value(*this, instruction.in[0], lanes, [&](std::uint64_t address, Mask same) {
    const Function* function = machine.program.function_at(address);
    if (function == nullptr || function->syntax.is_kernel || !function->decoded) {
      fail_access({*this, instruction, AccessKind::load, first_lane(same),
                   BadAccess::Cause::not_a_function, Space::global, address, 0, nullptr});
    }
    const Code& code = *function->decoded;
    auto& callees = frame->callees;
    auto found = std::ranges::find_if(callees, [&](const auto& callee) {
      return callee->call == &instruction && &callee->code == &code;
    });
    if (found == callees.end()) {
      found = callees.insert(found, std::make_unique<Frame>(code, frame, &instruction));
    }
    // A card makes room for any calls that can be counted beforehand, which recursive ones cannot.
    const Frame& callee = **found;
    if (callee.depth > max_call_depth ||
        (callee.stack_bytes > machine.limits.stack_bytes && is_recursive(callee))) {
      block.observers.on_stack_overflow(*this, instruction, first_lane(same));
      throw GridFailure{Fault::illegal_address};
    }
    (*found)->inside |= same;
    add_path(ready, {code.instructions.data(), found->get(), same});
    block.observers.on_call(*this, **found, same);
  });
}

void Warp::leave(Mask lanes) {
  Frame* const callee = frame;
  enter(*callee->caller);
  add_path(ready, {callee->call + 1, frame, lanes});
  callee->inside &= ~lanes;
  // The frames of a recursive function would grow in number with the calls, if they were kept.
  if (callee->inside == 0 && is_recursive(*callee)) {
    std::erase_if(frame->callees, [&](const auto& kept) { return kept.get() == callee; });
  }
}

// A barrier or a warp operation does not wait for threads that have ended.
void Warp::end(const Path& path) {
  live &= ~path.lanes;
  block.live_threads -= std::popcount(path.lanes);
  if (!block.early_end) {
    block.early_end = {index * warp_size + first_lane(path.lanes),
                       path.branch != nullptr ? path.branch : path.next};
  }
  for (Warp& warp : block.warps) {
    if (warp.waiting.empty()) continue;
    for (const Path& other : std::vector(warp.waiting)) other.next->execute(warp, *other.next, 0);
  }
}

void Warp::resume(std::size_t index, Mask lanes) {
  Path& path = waiting[index];
  add_path(ready, {path.next + 1, path.frame, lanes, path.branch});
  path.lanes &= ~lanes;
  if (path.lanes == 0) waiting.erase(waiting.begin() + static_cast<std::ptrdiff_t>(index));
}

}  // namespace emulator
