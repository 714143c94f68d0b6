#include "checks/copies/ledger.hpp"

#include <algorithm>
#include <ranges>

#include "engine/describe.hpp"

namespace emulator::copies {
namespace {

// No pipeline is nearly this deep.
constexpr std::size_t kept_in_queue = 64;
constexpr std::size_t kept_passes = 4096;

template <class Entry>
const Entry* first_that_covers(const std::vector<Entry>& entries, std::uint32_t batch) {
  const auto found = std::ranges::lower_bound(entries, batch, {}, &Entry::batch);
  return found != entries.end() ? &*found : nullptr;
}

template <class Entry>
void append(Queue& queue, std::vector<Entry>& entries, Entry added) {
  if (entries.size() == 2 * kept_in_queue) {
    queue.forgotten = std::max(queue.forgotten, entries[kept_in_queue - 1].batch);
    entries.erase(entries.begin(), entries.begin() + kept_in_queue);
  }
  entries.push_back(std::move(added));
}

}  // namespace

const Queue::Wait* Queue::wait_for(std::uint32_t wanted) const {
  return first_that_covers(waits, wanted);
}

const Queue::Tie* Queue::tie_of(std::uint32_t wanted) const {
  return first_that_covers(ties, wanted);
}

void Ledger::clear() {
  barriers_.clear();
  for (Queue& queue : queues_ | std::views::join) {
    queue.batch = 1;
    queue.forgotten = 0;
    queue.groups.clear();
    queue.waits.clear();
    queue.ties.clear();
    queue.last_wait.reset();
  }
}

void Ledger::wait(const CopyStep& step, Stream stream) {
  const SourceLine line = user_line(step.warp, step.instruction);
  for (const unsigned lane : EachLane{step.lanes}) {
    Queue& queue = edit(step.warp, lane, stream);
    queue.last_wait = {queue.batch++, step.groups_left, line};
    if (queue.groups.size() <= step.groups_left) continue;
    const auto first_left = queue.groups.end() - step.groups_left;
    append(queue, queue.waits, {{step.warp.index, lane_bit(lane), now(), line}, first_left[-1]});
    queue.groups.erase(queue.groups.begin(), first_left);
  }
}

void Ledger::follow(const CopyStep& step) {
  using enum CopyStep::Kind;
  const auto take_in = [&](Stream stream) {
    if (step.kind != commit) return this->wait(step, stream);
    for (const unsigned lane : EachLane{step.lanes}) {
      Queue& queue = edit(step.warp, lane, stream);
      queue.groups.push_back(queue.batch++);
    }
  };
  if (step.instruction.memory.completion == MemoryEffect::Completion::group)
    return take_in(Stream::pieces);
  take_in(Stream::bulk_reads);
  if (step.kind != wait_for_reads) take_in(Stream::bulk_writes);
}

void Ledger::follow(const BarrierStep& step) {
  using enum BarrierStep::Kind;
  std::shared_ptr<Barrier>& barrier = barriers_[step.address];
  if (step.kind == start || !barrier) barrier = std::make_shared<Barrier>();
  if (step.kind == end_phase) ++barrier->phases;
  if (step.kind == pass) {
    const SourceLine line = user_line(step.warp, step.instruction);
    barrier->passes.push_back({{step.warp.index, step.lanes, now(), line}, barrier->phases});
    if (barrier->passes.size() > kept_passes) {
      barrier->forgotten_phases = barrier->passes.front().phases;
      barrier->passes.pop_front();
    }
  }
  if (step.kind != track_copies && step.kind != track_bulk_copy) return;
  for (const unsigned lane : EachLane{step.lanes}) {
    Queue& queue =
        edit(step.warp, lane, step.kind == track_copies ? Stream::pieces : Stream::bulk_loads);
    append(queue, queue.ties, {queue.batch++, barrier->phases, barrier});
  }
}

Mask Ledger::lanes_after(const Sighting& sighting, unsigned warp, Mask wanted) const {
  const races::What what(0, races::What::writes);
  const races::Accessor accessor = order_.accessor(warp, what);
  races::Stamp first = order_.accessor(sighting.warp, what).stamp;
  first.time = sighting.time;
  const auto knows = [&](unsigned lane) {
    for (const unsigned seer : EachLane{sighting.lanes}) {
      if (accessor.relation_to(first.plus(seer), lane) == races::Relation::ordered) return true;
    }
    return false;
  };
  // What comes from another warp reaches all of this one's lanes.
  if (sighting.warp != warp) return knows(0) ? wanted : 0;
  Mask after = wanted & sighting.lanes;
  for (const unsigned lane : EachLane{wanted & ~after}) after |= knows(lane) ? lane_bit(lane) : 0;
  return after;
}

void Ledger::add_passes(const Queue::Tie& tie, unsigned warp, Mask wanted, Knowers& knowers) const {
  const auto& passes = tie.barrier->passes;
  const auto first = std::ranges::upper_bound(passes, tie.phase, {}, &Barrier::Pass::phases);
  knowers.for_good |= tie.phase < tie.barrier->forgotten_phases ||
                      (first != passes.end() && first->time < order_.barrier());
  // The warp has most likely waited itself.
  for (const bool is_own : {true, false}) {
    for (auto pass = first; pass != passes.end(); ++pass) {
      if (knowers.for_good || knowers.lanes == wanted) return;
      if ((pass->warp == warp) == is_own)
        knowers.lanes |= lanes_after(*pass, warp, wanted & ~knowers.lanes);
    }
  }
}

Ledger::Knowers Ledger::knowers_of(Ticket ticket, unsigned warp, Mask wanted) const {
  const Queue& owners = queue(ticket.thread, ticket.stream);
  const Queue::Wait* wait = owners.wait_for(ticket.batch);
  Knowers knowers{.for_good = ticket.batch <= owners.forgotten ||
                              (wait != nullptr && wait->time < order_.barrier())};
  if (wait != nullptr && !knowers.for_good) knowers.lanes = lanes_after(*wait, warp, wanted);
  for (const Queue::Tie* tie = owners.tie_of(ticket.batch);
       tie != nullptr && tie != std::to_address(owners.ties.end()); ++tie) {
    if (knowers.for_good || knowers.lanes == wanted) break;
    add_passes(*tie, warp, wanted, knowers);
    if (ticket.stream == Stream::bulk_loads) break;  // the later ones are of other copies
  }
  if (knowers.for_good) knowers.lanes = wanted;
  return knowers;
}

}  // namespace emulator::copies
