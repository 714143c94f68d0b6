#include "checks/unset/source.hpp"

#include "checks/early_ends.hpp"
#include "engine/describe.hpp"
#include "engine/machine.hpp"
#include "support/text.hpp"

namespace emulator::unset {
namespace {

// On a journal, whose blocks run in order. So only its first thread can be the first of all.
struct SourcesMet : std::map<Sources::Key, const Source*> {};

template <class Describe>
const Source* remembered(Warp& warp, const Instruction& instruction, unsigned lane,
                         Source::Kind kind, const Region* region, Describe describe) {
  const Block& block = warp.block;
  const Allocation* allocation = region != nullptr ? as_allocation(*region) : nullptr;
  const bool follows_end = block.early_end && block.early_end->threads != 0 && region != nullptr &&
                           region->space == Space::shared;
  const Sources::Key key{
      instruction.id, kind, allocation != nullptr ? allocation->allocated_at : Origin(),
      region != nullptr && allocation == nullptr ? region->address : 0, follows_end};
  const Source*& met = block.journal->attachments.get<SourcesMet>()[key];
  if (met != nullptr) return met;

  Sources& sources = *block.grid.machine.attachments.find<Sources>();
  const std::lock_guard lock(sources.lock);
  Source& source = sources.all.try_emplace(key, Source{kind, &instruction}).first->second;
  const ThreadPosition position = position_of(warp, lane);
  if (position < source.position) {
    source.position = position;
    // A library's kernel has no line of the user's, and finding that of its launch is slow.
    source.line = instruction.line || warp.frame->caller == nullptr ? instruction.line
                                                                    : user_line(warp, instruction);
    source.thread = describe_thread(warp, lane);
    source.what = describe();
    if (allocation != nullptr) source.allocation = allocation->allocated_at;
    if (follows_end) source.early_end = early_end_note(block);
  }
  return met = &source;
}

void explain_memory(const Source& source, Diagnostic& diagnostic) {
  diagnostic.message = fmt::format("uninitialized value: {} reads {}, which nothing has written",
                                   source.thread, source.what);
  diagnostic.fix =
      "shared and local memory do not start as zeros. Write every element that will be read";
  if (source.early_end) {
    diagnostic.notes.push_back(*source.early_end);
    diagnostic.fix = fmt::format(
        "{} Write every element that will be read, with 0 if it is past the edge", early_end_fix);
  } else if (source.allocation) {
    diagnostic.notes.push_back(
        {source.allocation->line_outside_helpers(), "the memory was allocated here"});
    diagnostic.fix =
        "new memory does not start as zeros. Clear it with cudaMemset or fill it with "
        "cudaMemcpy, and check that their sizes count bytes";
  }
}

}  // namespace

const Source* source_in_memory(const Access& access, unsigned lane) {
  const Region& region = *access.region;
  return remembered(access.warp, access.instruction, lane, Source::Kind::memory, &region, [&] {
    return fmt::format("byte {} of {}", access.index(lane) - lane * region.lane_stride,
                       describe_region(region));
  });
}

const Source* source_in_variable(Warp& warp, const Instruction& first_use) {
  return remembered(warp, first_use, 0, Source::Kind::variable, nullptr, [] { return ""; });
}

const Source* source_in_shuffle(Warp& warp, const Instruction& shuffle, unsigned lane,
                                unsigned from) {
  return remembered(warp, shuffle, lane, Source::Kind::shuffle, nullptr,
                    [&] { return fmt::format("lane {}", from); });
}

const Source* source_in_division(Warp& warp, const Instruction& division, unsigned lane) {
  return remembered(warp, division, lane, Source::Kind::division, nullptr, [] { return ""; });
}

void note_use(const Source& source, Warp& warp, const Instruction& instruction, const char* use) {
  Journal& journal = *warp.block.journal;
  if (!journal.is_first(Problem::uninitialized_value, *source.instruction)) return;
  journal.attachments.get<Uses>().emplace_back(&source, Note{user_line(warp, instruction), use});
}

Diagnostic explain(const Source& source, const Note& use) {
  Diagnostic diagnostic{.problem = Problem::uninitialized_value,
                        .line = source.line ? source.line : use.line,
                        .notes = {use},
                        .thread = source.position};
  switch (source.kind) {
    case Source::Kind::shuffle:
      diagnostic.problem = Problem::wrong_mask;
      diagnostic.message = fmt::format(
          "wrong shuffle mask or lane: {} reads from {}, which is not in the mask or has ended, so "
          "the value is undefined",
          source.thread, source.what);
      diagnostic.fix =
          "keep all 32 lanes running until the last shuffle, and give those with no data a "
          "neutral value, such as 0 for a sum";
      break;
    case Source::Kind::variable:
      diagnostic.message =
          "uninitialized value: a variable is used here before anything has set it";
      diagnostic.fix = "give the variable a value where it is declared";
      break;
    case Source::Kind::division:
      diagnostic.problem = Problem::division_by_zero;
      diagnostic.message =
          fmt::format("division by zero: {} divides an integer by 0, so the result is undefined",
                      source.thread);
      diagnostic.fix =
          "test the divisor first. A GPU does not stop at this, but goes on with a value that "
          "means nothing";
      break;
    default:
      explain_memory(source, diagnostic);
  }
  return diagnostic;
}

}  // namespace emulator::unset
