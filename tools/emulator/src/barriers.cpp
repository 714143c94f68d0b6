#include "barriers.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "faults.hpp"
#include "races.hpp"
#include "scheduler.hpp"

namespace emulator {
namespace {

struct Warp {
  unsigned alive;    // a bit for each lane
  unsigned waiting;  // in a collective
};

std::array<Warp, most_threads / warp_size> warps;
unsigned alive = 0;
unsigned at_barrier = 0;
int votes = 0;

std::string describe(const Thread& thread) {
  const std::string who = describe_thread(block.serial, thread.id);
  if (thread.state == State::ended) return who + " has ended";
  return who + " waits at " + thread.site.file + ":" + std::to_string(thread.site.line);
}

bool wait_together(const Thread& a, const Thread& b) {
  return a.state == b.state && a.site.line == b.site.line &&
         std::strcmp(a.site.file, b.site.file) == 0;
}

// Reports a thread that waits, with one that it waits for in vain, if there is such a pair.
void require_same_place() {
  const Thread* waiter = nullptr;
  for (const Thread& thread : block.threads) {
    if (waiter == nullptr && thread.state != State::ended) waiter = &thread;
  }
  for (const Thread& other : block.threads) {
    if (waiter == nullptr || wait_together(*waiter, other)) continue;
    report("a barrier that not all threads reach, in kernel " + std::string(block.grid->name),
           {describe(*waiter), describe(other)});
  }
}

void open_barrier_if_full() {
  if (at_barrier == 0 || at_barrier < alive) return;
  if (settings().checking) {
    require_same_place();
    races::barrier();
  }
  for (Thread& thread : block.threads) {
    if (thread.state != State::at_barrier) continue;
    thread.result = votes;
    wake(thread);
  }
  at_barrier = 0;
  votes = 0;
}

template <class Visit>
void for_each_lane(unsigned lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

std::uint64_t result_for(const Thread& thread, const Thread* lanes, unsigned members) {
  if (thread.collective == Collective::shuffle) {
    constexpr std::uint64_t poison = ~std::uint64_t{0};  // CUDA leaves the value undefined
    return (members >> thread.source & 1) != 0 ? lanes[thread.source].value : poison;
  }
  const std::uint64_t wanted = thread.collective == Collective::match ? thread.value : 1;
  unsigned found = 0;
  for_each_lane(members, [&](int lane) { found |= unsigned{lanes[lane].value == wanted} << lane; });
  return found;
}

// Completes the collective that `waiter` is in, if all its living members have come to it.
void complete_if_full(const Thread& waiter) {
  const unsigned number = waiter.id / warp_size;
  Warp& warp = warps[number];
  const unsigned members = waiter.mask & warp.alive;
  if ((members & ~warp.waiting) != 0) return;
  Thread* lanes = &block.threads[std::size_t{number} * warp_size];
  bool same = true;
  for_each_lane(members, [&](int lane) {
    same &= lanes[lane].mask == waiter.mask && lanes[lane].collective == waiter.collective;
  });
  if (!same) return;
  if (waiter.collective == Collective::sync && settings().checking) {
    races::sync_warp(number, members);
  }
  warp.waiting &= ~members;
  for_each_lane(members, [&](int lane) {
    lanes[lane].result = result_for(lanes[lane], lanes, members);
    wake(lanes[lane]);
  });
}

}  // namespace

void reset_barriers() {
  alive = block.threads.size();
  at_barrier = 0;
  votes = 0;
  for (unsigned first = 0; first < alive; first += warp_size) {
    const unsigned lanes = alive - first;
    warps[first / warp_size] = {lanes >= warp_size ? ~0U : (1U << lanes) - 1, 0};
  }
}

int barrier(bool vote, Site site) {
  const Unwatched unwatched;
  Thread& self = *block.thread;
  self.state = State::at_barrier;
  self.site = site;
  ++at_barrier;
  votes += vote;
  open_barrier_if_full();
  suspend();
  return static_cast<int>(self.result);
}

std::uint64_t collective(Collective kind, unsigned mask, std::uint64_t value, int source,
                         Site site) {
  const Unwatched unwatched;
  Thread& self = *block.thread;
  const unsigned own_bit = 1U << self.id % warp_size;
  self.state = State::in_collective;
  self.site = site;
  self.collective = kind;
  self.mask = mask;
  self.value = value;
  self.source = source;
  if ((mask & own_bit) == 0) report("a lane is missing from its own mask", {describe(self)});
  warps[self.id / warp_size].waiting |= own_bit;
  complete_if_full(self);
  suspend();
  return self.result;
}

void thread_ended() {
  Thread& self = *block.thread;
  self.state = State::ended;
  --alive;
  Warp& warp = warps[self.id / warp_size];
  warp.alive &= ~(1U << self.id % warp_size);
  for_each_lane(warp.waiting, [&](int lane) {
    const Thread& other = block.threads[self.id / warp_size * warp_size + lane];
    if (other.state == State::in_collective) complete_if_full(other);
  });
  open_barrier_if_full();
}

void require_all_ended() {
  if (alive == 0) return;
  require_same_place();
  report("the lanes of a warp wait with different masks", {describe(block.threads[0])});
}

}  // namespace emulator
