#include "checks/copies/report.hpp"

#include "engine/describe.hpp"
#include "support/text.hpp"

namespace emulator::copies {
namespace {

struct Cause {
  std::string state;  // ends the note on the copy
  std::string fix;
  std::optional<Note> wait;
};

struct Calls {
  const char *commit, *wait;
};

Calls calls_for(Stream stream) {
  if (stream == Stream::pieces)
    return {"__pipeline_commit() or producer_commit()",
            "__pipeline_wait_prior() or consumer_wait()"};
  return {"cp.async.bulk.commit_group", stream == Stream::bulk_reads
                                            ? "cp.async.bulk.wait_group.read"
                                            : "cp.async.bulk.wait_group (with no .read)"};
}

// Why a thread's own waits have not completed a batch.
Cause missing_wait(const Queue& queue, Ticket ticket) {
  const Calls calls = calls_for(ticket.stream);
  const auto group = std::ranges::lower_bound(queue.groups, ticket.batch);
  const bool is_committed = group != queue.groups.end();
  if (!queue.last_wait || queue.last_wait->batch < ticket.batch) {
    return {
        "has not waited for it",
        fmt::format("{}wait for it with {}",
                    is_committed ? "" : fmt::format("commit the copy with {}, and ", calls.commit),
                    calls.wait)};
  }
  const Queue::LastWait& wait = *queue.last_wait;
  if (!is_committed || *group > wait.batch) {
    return {"did not commit it before waiting",
            fmt::format("call {} between the copy and the wait", calls.commit),
            Note{wait.line, "this waits only for copies that have been committed"}};
  }
  const auto newer = std::ranges::lower_bound(queue.groups, wait.batch) - group - 1;
  return {"has waited for too few groups",
          fmt::format(
              "the wait's number is how many of the newest groups may stay in flight, so for this "
              "copy it must be {}{}. Where a loop's last rounds start no copy, commit an empty "
              "group in each. If the copy is meant for a later round, it needs a buffer of its own",
              newer, newer == 0 ? "" : " or less"),
          Note{wait.line,
               wait.groups_left == 1
                   ? "this leaves the newest group in flight, and that is the copy's"
                   : fmt::format("this leaves the newest {} groups in flight, and the copy is in "
                                 "one of them",
                                 wait.groups_left)}};
}

Cause missing_pass(const Queue::Tie& tie) {
  const auto& passes = tie.barrier->passes;
  Cause cause{"its barrier has not been waited for",
              "every thread that uses these bytes must first wait for that phase of the barrier, "
              "or come after a __syncthreads() that follows another thread's wait"};
  if (passes.empty()) return cause;
  if (passes.back().phases > tie.phase) {
    cause.wait = {passes.back().line, "other threads have waited for it here"};
  } else {
    cause.wait = {passes.back().line,
                  "the last wait, here, was for an earlier phase of the barrier"};
    cause.fix =
        "wait for the phase that the copy belongs to. Start the copy, and announce its bytes, "
        "before arriving, and flip the parity that you wait for in each round";
  }
  return cause;
}

Cause cause_of(const EarlyUse& use, const Ledger& ledger) {
  const Ticket ticket = use.ticket;
  const Queue& owners = ledger.queue(ticket.thread, ticket.stream);
  if (const Queue::Tie* tie = owners.tie_of(ticket.batch)) return missing_pass(*tie);

  // The copy's thread may only be behind, and about to do what this one has done.
  const Warp& warp = use.access.warp;
  const unsigned thread = warp.index * warp_size + use.lane;
  const Queue& own = ledger.queue(thread, ticket.stream);
  const Queue& queue = own.batch > owners.batch ? own : owners;
  const char* barrier = warp.block.warps.size() == 1 ? "__syncwarp()" : "__syncthreads()";
  if (const Queue::Wait* wait = queue.wait_for(ticket.batch)) {
    return {"no barrier follows its wait",
            fmt::format("put {} after the wait, so that every thread's copies are complete before "
                        "any thread goes on",
                        barrier),
            Note{wait->line, "each thread waits here only for its own copies"}};
  }
  Cause cause = missing_wait(queue, ticket);
  if (thread != ticket.thread && !cause.wait) {
    cause.fix +=
        fmt::format(", and then call {0}. By itself, {0} does not wait for copies", barrier);
  }
  return cause;
}

std::string name_of(const Block& block, Ticket ticket) {
  return describe_thread(block.warps[ticket.thread / warp_size], ticket.thread % warp_size);
}

ThreadPosition position_in(const Block& block, Ticket ticket) {
  return position_of(block.warps[ticket.thread / warp_size], ticket.thread % warp_size);
}

}  // namespace

Diagnostic explain(const EarlyUse& use, const Ledger& ledger) {
  const Access& access = use.access;
  const Block& block = access.warp.block;
  const Cause cause = cause_of(use, ledger);
  Diagnostic report{
      Problem::unfinished_copy,
      user_line(access.warp, access.instruction),
      fmt::format(
          "unfinished copy: {} {} byte {} of {}, which an asynchronous copy may still be {}",
          describe_thread(access.warp, use.lane),
          access.kind == AccessKind::load ? "reads" : "writes",
          use.address - access.region->address, describe_region(*access.region),
          use.is_of_source ? "reading" : "writing"),
      {{use.copy_line,
        fmt::format("{} started the copy here, and {}", name_of(block, use.ticket), cause.state),
        position_in(block, use.ticket)}},
      cause.fix,
      Severity::error,
      position_of(access.warp, use.lane),
      use.copy_line};
  if (cause.wait) report.notes.push_back(*cause.wait);
  return report;
}

Diagnostic explain_early_end(const Block& block, Ticket ticket, SourceLine copy_line,
                             const Ledger& ledger) {
  const Cause cause = missing_wait(ledger.queue(ticket.thread, ticket.stream), ticket);
  return {Problem::unfinished_copy,
          copy_line,
          fmt::format("unfinished copy: the block ends, and gives up its shared memory, while a "
                      "bulk copy may still be reading it: {} started the copy, and {}",
                      name_of(block, ticket), cause.state),
          cause.wait ? std::vector{*cause.wait} : std::vector<Note>{},
          cause.fix,
          Severity::error,
          position_in(block, ticket)};
}

Diagnostic explain_missing_fence(const Access& copy, SourceLine store_line) {
  const unsigned lane = copy.lane_of_thread(0);
  return {Problem::data_race,
          user_line(copy.warp, copy.instruction),
          fmt::format("missing proxy fence: the bulk copy of {} may read old values from {}",
                      describe_thread(copy.warp, lane), describe_region(*copy.region)),
          {{store_line, "they were written here, and no fence shows that to the copy's hardware"}},
          "call cuda::ptx::fence_proxy_async() after the writes, then __syncthreads() if other "
          "threads wrote, and then start the copy",
          Severity::error,
          position_of(copy.warp, lane),
          store_line};
}

}  // namespace emulator::copies
