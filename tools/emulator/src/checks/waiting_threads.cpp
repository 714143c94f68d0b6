#include "checks/waiting_threads.hpp"

#include <algorithm>

#include "engine/asynchronous.hpp"
#include "engine/describe.hpp"
#include "support/text.hpp"

namespace emulator {
namespace {

constexpr const char* barrier_fix =
    "every thread of the block must reach the same __syncthreads(). Move it out of the branch, or "
    "out of the loop whose length differs between threads";

SourceLine line_of(const Warp& warp, const Path& path) {
  return user_line(warp.block.grid, *path.frame, *path.next);
}

Diagnostic explain_mask(const Warp& warp, const Path& path) {
  const unsigned lane = first_lane(path.lanes);
  const Mask mask = path.masks()[lane];
  Mask missing = mask & warp.live;
  for (const unsigned other : EachLane{path.lanes}) {
    if (path.masks()[other] == mask) missing &= ~lane_bit(other);
  }
  Diagnostic diagnostic{
      Problem::wrong_mask,
      line_of(warp, path),
      fmt::format("wrong {} mask: {} gives the mask 0x{:x}, and waits for ever for {} of its warp",
                  warp_operation_name(*path.next), describe_thread(warp, lane), mask,
                  describe_lanes(missing)),
      {},
      mask_fix,
      Severity::error,
      position_of(warp, lane)};
  for (const Path& other : warp.waiting) {
    if ((other.lanes & missing) == 0) continue;
    const char* where =
        other.next == path.next ? " came with a different mask" : " went on to wait here";
    diagnostic.notes.push_back(
        {line_of(warp, other), describe_lanes(other.lanes & missing) + where});
  }
  return diagnostic;
}

// Whether two paths wait at the same barrier in the source, reached through the same calls.
bool is_same_barrier(const Path& a, const Path& b) {
  if (a.next != b.next) return false;
  const Frame* one = a.frame;
  const Frame* other = b.frame;
  for (; one->caller != nullptr && one->call == other->call; other = other->caller)
    one = one->caller;
  return one->call == other->call;
}

Diagnostic explain_divergence(const Warp& warp, const Path& path, const Warp& other_warp,
                              const Path& other) {
  return {Problem::divergent_barrier,
          line_of(warp, path),
          fmt::format("divergent barrier: not all threads reach this one. {} waits here, while "
                      "others wait at another",
                      describe_thread(warp, first_lane(path.lanes))),
          {{line_of(other_warp, other),
            describe_thread(other_warp, first_lane(other.lanes)) + " waits here",
            position_of(other_warp, first_lane(other.lanes))}},
          barrier_fix,
          Severity::error,
          position_of(warp, first_lane(path.lanes)),
          line_of(other_warp, other)};
}

Diagnostic explain_wait(const Warp& warp, const AwaitedBarrier& awaited) {
  const std::int64_t bytes = awaited.object.bytes;
  const std::uint64_t pending = awaited.object.pending, expected = awaited.object.expected;
  std::string lack =
      fmt::format("it has had {} of {}", expected - pending, counted(expected, "arrival"));
  const char* fix =
      pending == expected
          ? "see that threads arrive in every round, as a pipeline's do by producer_commit() and "
            "consumer_release(), and that you wait for the parity of the right phase"
          : "initialize the barrier with the number of arrivals in each phase, and see that each "
            "of "
            "those threads arrives, even one that has no work";
  if (pending == 0) {
    lack = bytes > 0
               ? fmt::format("it expects {} more than the copies move", counted(bytes, "byte"))
               : fmt::format("the copies move {} more than it expects", counted(-bytes, "byte"));
    fix = "announce exactly the bytes that the phase's bulk copies move, and announce them once";
  }
  return {Problem::deadlock,
          awaited.line,
          fmt::format("deadlock at a barrier: {} waits for a phase that cannot end, since {}",
                      describe_thread(warp, awaited.lane), lack),
          {launch_note(warp.block.grid.operation)},
          fix,
          Severity::error,
          position_of(warp, awaited.lane)};
}

}  // namespace

// One wait may hold up others. The barrier that has come closest to its end is the likeliest cause.
std::optional<Diagnostic> explain_endless_wait(const Grid& grid) {
  constexpr unsigned tries_of_a_spin = 4;
  const auto progress = [](const BarrierObject& object) {
    return (object.pending == 0 ? 1 : 0) + (object.pending < object.expected ? 1 : 0);
  };
  std::optional<Diagnostic> report;
  int best = -1;
  for (const auto& block : grid.resident) {
    for (const Warp& warp : block->warps) {
      const auto* awaited = warp.attachments.find<AwaitedBarrier>();
      if (awaited == nullptr || warp.ready.empty() || awaited->block != block->rank ||
          awaited->tries < tries_of_a_spin || progress(awaited->object) <= best)
        continue;
      best = progress(awaited->object);
      report = explain_wait(warp, *awaited);
    }
  }
  return report;
}

void BarrierChecker::on_barrier(Block& block, unsigned number) {
  if (number != 0 || block.barriers[number].expected != 0) return;  // named barriers may differ
  const Warp* first_warp = nullptr;
  const Path* first = nullptr;
  for (const Warp& warp : block.warps) {
    for (const Path& path : warp.waiting) {
      if (!path.next->is_aligned) continue;
      if (first == nullptr) {
        first_warp = &warp;
        first = &path;
      } else if (!is_same_barrier(*first, path) &&
                 block.journal->is_first(Problem::divergent_barrier, *path.next)) {
        block.journal->diagnostics.push_back(explain_divergence(*first_warp, *first, warp, path));
      }
    }
  }
}

const char* warp_operation_name(const Instruction& instruction) {
  using enum Opcode;
  const Opcode opcode = instruction.opcode;
  return opcode == bar     ? "__syncwarp"
         : opcode == shfl  ? "shuffle"
         : opcode == vote  ? "vote"
         : opcode == match ? "match"
         : opcode == elect ? "election"
                           : "reduction";
}

Diagnostic explain_stuck_block(const Block& block) {
  Diagnostic diagnostic{.problem = Problem::deadlock, .fix = barrier_fix};
  for (const Warp& warp : block.warps) {
    for (const Path& path : warp.waiting) {
      const std::optional<unsigned> number = path.barrier();
      if (!number) return explain_mask(warp, path);
      if (!diagnostic.message.empty()) continue;
      const Block::Barrier& barrier = block.barriers.at(*number);
      diagnostic.line = line_of(warp, path);
      diagnostic.thread = position_of(warp, first_lane(path.lanes));
      diagnostic.message = fmt::format(
          "deadlock at a barrier: not all threads reach it. {} waits for {} threads, and only {} "
          "can come",
          describe_thread(warp, first_lane(path.lanes)),
          barrier.expected != 0 ? barrier.expected : block.live_threads, barrier.arrived);
    }
  }
  return diagnostic;
}

}  // namespace emulator
