#include "checks/host/checker.hpp"

#include <driver_types.h>

#include <utility>

#include "checks/host/report.hpp"
#include "checks/host/system_calls.hpp"

namespace emulator::host {
namespace {

// An access beside racing bytes is stepped over, which costs two signals. After this many, the page
// is left open.
constexpr unsigned max_steps = 2048;

// On an allocation: the bytes that its guard protects already, which a repeated launch has again.
struct Protected : std::vector<std::weak_ptr<const ByteSet>> {};

bool touches_memory(const Operation& operation) {
  using enum Operation::Kind;
  return operation.kind == kernel || operation.kind == library || operation.kind == copy ||
         operation.kind == set;
}

Allowed needed_for(Touch touch) {
  return touch == Touch::write ? Allowed::everything : Allowed::reads;
}

Guard& guard_of(const Allocation& memory) { return memory.attachments.get<Guard>(memory); }

std::unique_lock<MachineLock> lock_unless_held(Machine& machine) {
  return MachineLock::is_held_here ? std::unique_lock<MachineLock>()
                                   : std::unique_lock(machine.lock);
}

}  // namespace

HostAccessChecker::HostAccessChecker(Machine& machine, races::RaceChecker* races)
    : machine_(machine), races_(races), may_protect_(watch_system_calls(*this)) {
  catch_faults(machine, *this);
}

void HostAccessChecker::on_allocate(Allocation& memory) {
  if (memory.kind != MemoryKind::heap) catch_faults(machine_, *this);
  if (!memory.host_can_reach() ||
      (races_ == nullptr && machine_.settings.concurrent_managed_access))
    return;
  lowest_ = std::min(lowest_.load(), memory.address);
  highest_ = std::max(highest_.load(), memory.address + memory.size);
  if (memory.kind == MemoryKind::managed && !machine_.settings.concurrent_managed_access)
    managed_.insert(&memory);
}

void HostAccessChecker::on_release(Allocation& memory) {
  if (watched_.erase(&memory) != 0) guard_of(memory).relax({0, memory.size}, Allowed::everything);
  managed_.erase(&memory);
}

Guard& HostAccessChecker::watch(Allocation& memory) {
  Guard& guard = guard_of(memory);
  if (watched_.insert(&memory).second && memory.kind == MemoryKind::registered) guard.suspend();
  return guard;
}

void HostAccessChecker::for_each_registered(void (Guard::*action)()) {
  for (Allocation* memory : watched_) {
    if (memory->kind == MemoryKind::registered) (guard_of(*memory).*action)();
  }
}

bool HostAccessChecker::is_closed_by_a_kernel(const Allocation& memory) const {
  return !unwaited_kernels_.empty() && managed_.contains(const_cast<Allocation*>(&memory)) &&
         (memory.flags & (cudaMemAttachHost | cudaMemAttachSingle)) == 0;
}

void HostAccessChecker::on_operation_start(Operation& operation) {
  if (!touches_memory(operation)) return;
  if (operations_running_++ == 0) for_each_registered(&Guard::suspend);
  if (operation.kind != Operation::Kind::kernel || operation.parent != nullptr ||
      machine_.settings.concurrent_managed_access)
    return;
  unwaited_kernels_[operation.place.chain] = operation.shared_from_this();
  for (Allocation* memory : managed_) {
    if (may_protect_ && is_closed_by_a_kernel(*memory))
      watch(*memory).restrict({0, memory->size}, Allowed::nothing);
  }
}

void HostAccessChecker::protect_footprints_of(const Operation& operation) {
  if (races_ == nullptr || !may_protect_ || highest_ == 0) return;
  for (const auto& [memory, footprint] : races::Footprints::on_host_memory(operation)) {
    Guard& guard = watch(*memory);
    Protected& done = memory->attachments.get<Protected>();
    std::erase_if(done, [](const auto& bytes) { return bytes.expired(); });
    for (const races::Mark& mark : footprint->marks) {
      if (std::ranges::any_of(done, [&](const auto& bytes) { return bytes.lock() == mark.bytes; }))
        continue;
      const Allowed allowed =
          mark.what.has(races::What::writes) ? Allowed::nothing : Allowed::reads;
      guard.restrict(*mark.bytes, allowed);
      if (footprint->is_finished) done.emplace_back(mark.bytes);
    }
  }
}

void HostAccessChecker::on_operation_end(Operation& operation) {
  if (touches_memory(operation)) {
    // A kernel that has run has just paused for the last time.
    if (!operation.has_run_blocks) protect_footprints_of(operation);
    if (--operations_running_ == 0) for_each_registered(&Guard::resume);
    if (!watched_.empty()) catch_faults(machine_, *this);
  }
  if (operation.kind != Operation::Kind::host_function) return;
  for (const Loan& loan : std::exchange(loans_, {})) {
    if (watched_.contains(loan.memory.get()))
      guard_of(*loan.memory).restrict(loan.bytes, loan.before);
  }
}

void HostAccessChecker::on_host_wait() {
  std::erase_if(unwaited_kernels_, [&](const auto& last) {
    return machine_.scheduler.known_to_host().holds(last.second->place);
  });
  std::erase_if(watched_, [&](Allocation* memory) {
    if (is_closed_by_a_kernel(*memory) ||
        (races_ != nullptr && !races::Footprints::of(*memory).empty()))
      return false;
    guard_of(*memory).relax({0, memory->size}, Allowed::everything);
    memory->attachments.erase<Protected>();
    return true;
  });
}

bool HostAccessChecker::races_with_host(const Allocation& memory, Range bytes, Touch touch) const {
  return races_ != nullptr && races_->find_conflict_with_host(memory, bytes, touch == Touch::write);
}

// Returns whether all is well.
bool HostAccessChecker::check(const Allocation& memory, Range bytes, Touch touch,
                              const Origin& origin) {
  const HostAccess access{memory, touch, origin};
  if (is_closed_by_a_kernel(memory) && this_host_function == nullptr) {
    machine_.report(explain_concurrent_access(access, *unwaited_kernels_.begin()->second));
    return false;
  }
  if (races_ == nullptr) return true;
  const auto conflict = races_->find_conflict_with_host(memory, bytes, touch == Touch::write);
  if (conflict) machine_.report(explain_race(access, *conflict, this_host_function != nullptr));
  races_->acquire_for_host(memory, bytes);
  return !conflict;
}

// The host's reads of the page will no longer be seen, so it counts as having read every flag
// there.
void HostAccessChecker::open_page(Allocation& memory, std::uint64_t index, Allowed allowed) {
  Guard& guard = guard_of(memory);
  const Range page = guard.page_around(index);
  if (this_host_function != nullptr)
    loans_.push_back({memory.shared_from_this(), page, guard.allowed_at(index)});
  if (races_ != nullptr) races_->acquire_for_host(memory, page);
  memory.attachments.erase<Protected>();
  guard.relax(page, allowed);
  guard.restore(index);
}

Verdict HostAccessChecker::judge_fault(std::uint64_t address, Touch touch, const Origin& origin) {
  Allocation* memory = machine_.memory.nearest(address);
  if (memory == nullptr) return Verdict::not_ours;
  const bool is_inside = memory->holds(address, 1);
  if (memory->kind == MemoryKind::registered && !is_inside) {
    // It may be malloc's header, on the allocation's first page.
    if (!watched_.contains(memory) || memory->address - address > 16) return Verdict::not_ours;
    guard_of(*memory).relax({0, 1}, Allowed::everything);
    return Verdict::retry;
  }
  // A program cannot go on from these on a card either.
  if (!memory->host_can_reach() || !is_inside)
    machine_.stop(explain_bad_address({*memory, touch, origin}, address));
  if (!watched_.contains(memory))
    return Verdict::retry;  // another thread has just waited for the work

  Guard& guard = guard_of(*memory);
  const std::uint64_t index = memory->index_of(address);
  if (touch == Touch::unknown && guard.allowed_at(index) == Allowed::reads) touch = Touch::write;
  const bool is_well = check(*memory, {index, 1}, touch, origin);
  if (can_step && is_well && races_with_host(*memory, guard.page_around(index), touch) &&
      ++guard.steps % max_steps != 0) {
    guard.lift(index, needed_for(touch));
    return Verdict::step;
  }
  open_page(*memory, index, needed_for(touch));
  return Verdict::retry;
}

void HostAccessChecker::end_step(std::uint64_t address) {
  Allocation* memory = machine_.memory.find(address);
  if (watched_.contains(memory)) guard_of(*memory).restore(memory->index_of(address));
}

void HostAccessChecker::lend_to_system(Range addresses, Touch touch) {
  const auto lock = lock_unless_held(machine_);
  Allocation* memory = machine_.memory.find(addresses.first);
  if (memory == nullptr || !memory->host_can_reach()) return;
  const std::uint64_t first = memory->index_of(addresses.first);
  const Range bytes{first, std::min(addresses.count, memory->size - first)};
  Guard& guard = guard_of(*memory);
  guard.lend(bytes);
  if (!watched_.contains(memory)) return;
  check(*memory, bytes, touch, Origin::here());
  for (std::uint64_t index = first; index < bytes.end(); index = guard.page_around(index).end()) {
    if (guard.allowed_at(index) < needed_for(touch)) open_page(*memory, index, needed_for(touch));
  }
}

void HostAccessChecker::take_back(Range addresses) {
  const auto lock = lock_unless_held(machine_);
  const Allocation* memory = machine_.memory.find(addresses.first);
  if (memory == nullptr || !memory->host_can_reach()) return;
  const std::uint64_t first = memory->index_of(addresses.first);
  guard_of(*memory).take_back({first, std::min(addresses.count, memory->size - first)});
}

}  // namespace emulator::host
