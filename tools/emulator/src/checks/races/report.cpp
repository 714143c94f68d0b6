#include "checks/races/report.hpp"

#include "checks/races/advice.hpp"
#include "engine/describe.hpp"
#include "support/text.hpp"

namespace emulator::races {
namespace {

constexpr const char* unordered = ", and nothing orders the two";
constexpr const char* wait_for_stream =
    "make one stream wait for the other, with cudaEventRecord and cudaStreamWaitEvent, or put both "
    "operations in the same stream";

Party party_of(const Mark& mark) {
  return {mark.label, mark.what, mark.line ? mark.line : mark.label.origin.line()};
}

// "thread 5 of block 2 of `add` in stream 1", "cudaMemset in stream 2".
std::string who(const Party& party) {
  const Label& label = party.label;
  if (!label.is_kernel) return fmt::format("{} in {}", label.name, label.stream);
  const std::string kernel = label.is_child ? fmt::format("the child grid `{}`", label.name)
                                            : fmt::format("`{}` in {}", label.name, label.stream);
  return party.thread.empty() ? kernel : fmt::format("{} of {}", party.thread, kernel);
}

const char* verb(What what) {
  if (what.has(What::frees)) return "frees";
  return what.is_atomic() ? "atomically updates" : what.has(What::writes) ? "writes" : "reads";
}

void note_launch(const Party& party, std::vector<Note>& notes) {
  if (party.label.origin.line() == party.line) return;
  notes.push_back({party.label.origin.line(),
                   fmt::format("the kernel `{}` was launched here", party.label.name)});
}

void append(std::vector<Note>& notes, const std::vector<Note>& more) {
  notes.insert(notes.end(), more.begin(), more.end());
}

std::vector<Note> notes_on(const Party& earlier, const std::string& ending) {
  std::vector<Note> notes{{earlier.line,
                           fmt::format("{} {} it{}", who(earlier), verb(earlier.what), ending),
                           earlier.position}};
  note_launch(earlier, notes);
  return notes;
}

bool descends_from(const Member& member, const Member& ancestor) {
  const Member* above = member.parent;
  while (above != nullptr && above != &ancestor) above = above->parent;
  return above != nullptr;
}

Diagnostic between_operations(const char* kind, const char* fix, const Party& later,
                              const Party& earlier, const Region& region, std::uint64_t index) {
  Diagnostic report{Problem::data_race,
                    later.line,
                    fmt::format("data race {}: {} {} byte {} of {}", kind, who(later),
                                verb(later.what), index, describe_region(region)),
                    notes_on(earlier, unordered),
                    fix,
                    Severity::error,
                    later.position,
                    earlier.line,
                    region.address + index};
  note_launch(later, report.notes);
  append(report.notes, allocation_notes(region));
  return report;
}

Diagnostic between_threads(const Race& race, const Member& member, const Party& later,
                           const Party& earlier, const Grid& grid) {
  const std::string access =
      fmt::format("{} {} byte {} of {}", later.thread, verb(later.what),
                  race.address - race.region->address, describe_region(*race.region));
  const std::string other = fmt::format("{} {} it", earlier.thread, verb(earlier.what));
  constexpr std::array spans{"within a warp", "within a block", "between blocks"};
  const char* span = spans.at(static_cast<std::size_t>(race.span));
  Diagnostic report{.problem = Problem::data_race,
                    .line = later.line,
                    .thread = later.position,
                    .other_line = earlier.line,
                    .address = race.address};
  if (race.breaks_promise) {
    report.problem = Problem::read_only_data_written;
    report.message = "read-only data is written by the same launch: " + access;
    report.notes = {{earlier.line, other, earlier.position},
                    {earlier.what.has(What::read_only) ? earlier.line : later.line,
                     "the read is by __ldg or through a __restrict__ pointer, which promises that "
                     "nothing in the kernel writes there, so it may give an old value"},
                    launch_note(grid.operation)};
    report.fix =
        "pass separate arrays, or drop __restrict__ and __ldg for an array that is updated in "
        "place";
  } else if (race.is_benign) {
    report.problem = Problem::benign_race;
    report.severity = Severity::warning;
    report.message = fmt::format("a test and a write race {}: {}", span, access);
    report.notes = {{earlier.line, other + unordered, earlier.position}};
    report.fix =
        "several threads may pass the test before one has written. That does no harm if they all "
        "write the same "
        "value, as in a breadth-first search. If only one may go on, use atomicCAS";
  } else {
    const Advice advice = advise_on_threads(race, member, grid);
    report.message = fmt::format("data race {}: {}", span, access);
    report.notes = {{earlier.line, other + unordered, earlier.position}};
    append(report.notes, advice.notes);
    report.fix = advice.fix;
  }
  append(report.notes, allocation_notes(*race.region));
  return report;
}

}  // namespace

Party party_of(const Member& member, const Stamp& stamp, const Program& program) {
  if (!member.label.is_kernel) return {member.label, stamp.what, member.label.origin.line()};
  const SourceLine line = program.instruction(stamp.what.instruction()).line;
  const ThreadPosition position{member.label.id, member.block_rank_of(stamp.thread),
                                member.thread_rank_of(stamp.thread)};
  return {member.label, stamp.what, line ? line : member.label.origin.line(),
          describe_thread(member.grid, member.block, position.block, position.thread), position};
}

Diagnostic explain_race(const Race& race, const Family& family, const Program& program,
                        const Grid* grid) {
  const Member& first = family.member_with(race.earlier.thread);
  const Member& second = family.member_with(race.later.thread);
  const Party earlier = party_of(first, race.earlier, program);
  const Party later = party_of(second, race.later, program);
  if (&first == &second) return between_threads(race, second, later, earlier, *grid);
  const std::uint64_t index = race.address - race.region->address;
  if (descends_from(second, first) || descends_from(first, second)) {
    return between_operations(
        "between a parent grid and its child",
        "a child sees only what came before its launch, so call __syncthreads() first if other "
        "threads wrote its input. A parent cannot wait for a child: use the child's results in "
        "a kernel launched into cudaStreamTailLaunch",
        later, earlier, *race.region, index);
  }
  return between_operations(
      "between child grids",
      "launch both from one block into the same stream, or launch the second into "
      "cudaStreamTailLaunch, or give each its own memory",
      later, earlier, *race.region, index);
}

Diagnostic explain_race(const Party& later, const Mark& earlier, const Region& region,
                        std::uint64_t index) {
  const bool in_graph = earlier.label.stream == later.label.stream &&
                        later.label.stream.find("graph") != std::string::npos;
  return between_operations(in_graph ? "between the nodes of a graph" : "between streams",
                            in_graph ? "add a dependency between the two nodes" : wait_for_stream,
                            later, party_of(earlier), region, index);
}

Diagnostic explain_early_use(const Party& user, const Label& allocation, const Region& region) {
  Diagnostic report{
      Problem::data_race,
      user.line,
      fmt::format("data race between streams: {} {} {}, which may not exist yet", who(user),
                  verb(user.what), describe_region(region)),
      {{allocation.origin.line(),
        fmt::format("{} in {} allocates it{}", allocation.name, allocation.stream, unordered)}},
      wait_for_stream,
      Severity::error,
      user.position,
      allocation.origin.line()};
  note_launch(user, report.notes);
  return report;
}

std::vector<Note> notes_on(const Mark& earlier, const std::string& ending) {
  return notes_on(party_of(earlier), ending);
}

}  // namespace emulator::races
