#include "record/tracer.hpp"

#include <algorithm>
#include <cstdio>

#include "engine/describe.hpp"
#include "support/text.hpp"

namespace emulator::record {
namespace {

constexpr std::uint64_t default_limit = 1000;  // lines of output
constexpr std::size_t max_scalars_in_argument = 32;

}  // namespace

Tracer::Tracer(Machine& machine, const Insight& insight)
    : machine_(machine),
      insight_(insight),
      selection_(Selection::parse("LAB_TRACE", machine.settings.trace.value_or(""))) {
  if (selection_.wants_last_launch) {
    throw Diagnostic{.problem = Problem::bad_setting,
                     .message = "LAB_TRACE cannot hold 'launch=last'",
                     .fix = "give the launch's number, since the trace is printed as it runs"};
  }
}

void Tracer::on_grid_start(Grid& grid) {
  if (selection_.names(*grid.launch.kernel) && ++launches_ == selection_.launch.value_or(1))
    names_ = LaunchNames::of(grid);
}

void Tracer::on_block_start(Block& block) {
  const Launch& launch = block.grid.launch;
  if (!names_ || block.grid.operation.id != names_->operation ||
      block.rank != selection_.block.value_or(Index{}).rank_in(launch.grid))
    return;
  std::uint64_t index = selection_.warp;
  if (selection_.thread) {
    const std::uint64_t thread = selection_.thread->rank_in(launch.block);
    index = thread / warp_size;
    lanes_ = lane_bit(thread % warp_size);
  }
  if (index >= block.warps.size() || (block.warps[index].present & lanes_) == 0) return;
  print(fmt::format("trace of `{}`, {}", launch.kernel->name,
                    selection_.thread ? describe_thread(block.warps[index], first_lane(lanes_))
                                      : fmt::format("warp {} of {}", index,
                                                    describe_block(launch.grid, block.rank))));
  print_arguments();
  stepper_of(block).start(block, 1U << index, *names_, insight_,
                          [this](const Step& step) { print_step(step); });
}

std::string Tracer::text_in(const Values& values, unsigned lane, const Scalar& scalar,
                            std::int64_t first) const {
  if (has_lane(values.unset, lane)) return "unset";
  const auto words = values.of_lane(lane);
  const std::byte* bytes =
      reinterpret_cast<const std::byte*>(words.data()) + (scalar.offset - first);
  if (scalar.type->kind != DataType::Kind::pointer) return scalar.text_of(bytes);
  const std::uint64_t address = scalar.bits_in(bytes);
  const Array* nearest = nullptr;
  for (const Array* array : names_->argument_arrays()) {
    const bool holds = address - array->address <= array->bytes && array->element->bytes != 0;
    if (holds && (nearest == nullptr || array->address > nearest->address)) nearest = array;
  }
  return nearest != nullptr ? fmt::format("&{}[{}]", nearest->name,
                                          (address - nearest->address) / nearest->element->bytes)
                            : scalar.text_of(bytes);
}

// Pointers are left out, since the arrays go by their names.
void Tracer::print_arguments() {
  for (const auto& [variable, bytes] : names_->arguments()) {
    if (!variable->assignments.empty() || is_local_depot(variable->symbol))
      continue;  // step 1 sets it
    std::vector<Scalar> scalars = scalars_in(*variable->type, 0, std::ssize(bytes));
    scalars.resize(std::min(scalars.size(), max_scalars_in_argument));
    for (const Scalar& scalar : scalars) {
      if (scalar.type->kind != DataType::Kind::pointer)
        print(fmt::format("    {}{} = {}", variable->name, scalar.path,
                          scalar.text_of(&bytes[scalar.offset])));
    }
  }
}

void Tracer::print_step(const Step& step) {
  const SourceLine line = step.line;
  if ((step.lanes & lanes_) == 0 || line.number < selection_.first_line ||
      line.number > selection_.last_line || printed_ > selection_.limit.value_or(default_limit))
    return;
  has_printed_step_ = true;
  if (line) {
    const std::string source = text_of(line);
    print(fmt::format("{}:{}: {}: {}", line.file->path, line.number, describe_lanes(step.lanes),
                      source.substr(std::min(source.find_first_not_of(" \t"), source.size()))));
  }
  for (const Touch& touch : step.touches) print_touch(touch);
  for (const Change& change : step.changes) print_change(change, step.lanes);
}

void Tracer::print_change(const Change& change, Mask active) {
  const Mask lanes = change.values.lanes & lanes_;
  if (lanes == 0) return;
  for (const Scalar& scalar :
       scalars_in(*change.variable->type, change.offset, change.values.bytes)) {
    std::vector<std::string> texts;
    for (const unsigned lane : EachLane{lanes})
      texts.push_back(text_in(change.values, lane, scalar, change.offset));
    if (std::ranges::count(texts, texts[0]) == std::ssize(texts)) texts.resize(1);
    print(fmt::format("    {}{} = {}{}", change.variable->name, scalar.path, fmt::join(texts, " "),
                      lanes == (active & lanes_) ? "" : " in " + describe_lanes(lanes)));
  }
}

void Tracer::print_touch(const Touch& touch) {
  constexpr std::array verbs{"load from",       "store to",      "atomic on",
                             "which leaves in", "bad load from", "bad store to"};
  const Array& array = *touch.array;
  std::string text;
  for (const unsigned lane : EachLane{touch.values.lanes & lanes_}) {
    const std::int64_t offset = touch.offset_of(lane);
    const std::vector<Scalar> scalars = array.is_single
                                            ? scalars_in(*array.element, offset, touch.bytes)
                                            : scalars_in_array(*array.element, offset, touch.bytes);
    if (scalars.empty()) text += fmt::format(" byte {}", offset);
    for (const Scalar& scalar : scalars) {
      text += ' ' + scalar.path;
      if (touch.values.bytes == 0) continue;
      text += scalar.path.empty() ? "" : touch.kind == Touch::Kind::atomic ? " with " : "=";
      text += text_in(touch.values, lane, scalar, offset);
    }
  }
  if (!text.empty())
    print(fmt::format("    {} {}:{}", verbs.at(static_cast<std::size_t>(touch.kind)), array.name,
                      text));
}

void Tracer::on_program_end(std::optional<int> /*status*/) {
  if (has_printed_step_ || printed_ > selection_.limit.value_or(default_limit)) return;
  machine_.report(as_warning(
      {.problem = Problem::bad_setting,
       .message = printed_ == 0 ? "no thread ran that LAB_TRACE names"
                                : "the traced threads never ran the lines that LAB_TRACE names"}));
}

void Tracer::print(const std::string& text) {
  const std::uint64_t limit = selection_.limit.value_or(default_limit);
  if (printed_ == limit)
    std::fputs("the trace stops here; limit=N gives more, and line=N less\n", stderr);
  if (printed_++ < limit) std::fprintf(stderr, "%s\n", text.c_str());
}

}  // namespace emulator::record
