#include "record/tracer.hpp"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <sstream>

#include "engine/access.hpp"
#include "engine/describe.hpp"
#include "support/text.hpp"

namespace emulator::record {
namespace {

Selection parse_selection(std::string text) {
  Selection selection;
  std::ranges::replace(text, ',', ' ');
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const std::string key = word.substr(0, word.find('='));
    const std::string value = word.substr(std::min(key.size() + 1, word.size()));
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
    const bool is_number = error == std::errc{} && end == value.data() + value.size();
    if (key == "kernel" && !value.empty()) {
      selection.kernel = value;
    } else if (is_number && key == "thread") {
      selection.warp = number / warp_size;
      selection.lanes = lane_bit(number % warp_size);
    } else if (is_number &&
               (key == "launch" || key == "block" || key == "warp" || key == "limit")) {
      (key == "launch"  ? selection.launch
       : key == "block" ? selection.block
       : key == "warp"  ? selection.warp
                        : selection.limit) = number;
    } else {
      throw Diagnostic{.problem = Problem::bad_setting,
                       .message = fmt::format("LAB_TRACE cannot hold '{}'", word),
                       .fix =
                           "give any of kernel=NAME, launch=N, block=N, warp=N, thread=N and "
                           "limit=N, parted by commas"};
    }
  }
  return selection;
}

// Kernels are named with or without their namespaces and template arguments.
bool has_name(const Function& kernel, const std::string& name) {
  const std::string plain = kernel.name.substr(0, kernel.name.find('<'));
  return name.empty() || name == kernel.name || name == plain || plain.ends_with("::" + name);
}

template <class T>
std::string print_as(const std::byte* data) {
  T value;
  std::memcpy(&value, data, sizeof value);
  return std::to_string(+value);
}

// PTX seldom says whether an integer is signed, and a small negative number is the likelier.
std::string print_value(const std::byte* data, unsigned bytes, Type type) {
  if (type == Type::f32) return print_as<float>(data);
  if (type == Type::f64) return print_as<double>(data);
  return bytes == 8   ? print_as<std::int64_t>(data)
         : bytes == 4 ? print_as<std::int32_t>(data)
         : bytes == 2 ? print_as<std::uint16_t>(data)
                      : print_as<std::uint8_t>(data);
}

std::string print_lane(const Access& access, unsigned lane, const std::byte* values) {
  const Instruction& instruction = access.instruction;
  const std::size_t count = access.kind == AccessKind::load    ? instruction.out.size()
                            : access.kind == AccessKind::store ? instruction.in.size() - 1
                                                               : 1;
  const unsigned bytes = access.bytes / count;
  std::string text =
      fmt::format("[{}]=", (access.index(lane) - lane * access.region->lane_stride) / access.bytes);
  for (std::size_t i = 0; i < count; ++i) {
    text += (i == 0 ? "" : ",") +
            print_value(values + lane * access.bytes + i * bytes, bytes, instruction.type);
  }
  return text;
}

std::string name_of(const Region& region) {
  if (!region.name.empty()) return region.name;
  const std::vector<Note> notes = allocation_notes(region);
  if (notes.empty() || !notes[0].line) return describe_region(region);
  return fmt::format("the allocation of {}:{}", notes[0].line.file->path, notes[0].line.number);
}

}  // namespace

Tracer::Tracer(Machine& machine, const std::string& selection)
    : machine_(machine), selection_(parse_selection(selection)) {}

void Tracer::on_grid_start(Grid& grid) {
  if (has_name(*grid.launch.kernel, selection_.kernel) && ++launches_ == selection_.launch)
    grid_ = &grid;
}

void Tracer::on_grid_end(Grid& grid) {
  if (&grid != grid_) return;
  grid_ = nullptr;
  warp_ = nullptr;
}

void Tracer::on_block_start(Block& block) {
  if (&block.grid != grid_ || block.rank != selection_.block ||
      selection_.warp >= block.warps.size())
    return;
  Warp& warp = block.warps[selection_.warp];
  if ((warp.present & selection_.lanes) == 0) return;
  warp_ = &warp;
  ++warp.watchers;
  print(fmt::format(
      "trace of `{}`, {}", grid_->launch.kernel->name,
      selection_.lanes == all_lanes
          ? fmt::format("warp {} of {}", warp.index, describe_block(grid_->launch.grid, block.rank))
          : describe_thread(warp, first_lane(selection_.lanes))));
}

void Tracer::on_block_end(Block& block) {
  Warp* warp = warp_;
  if (warp == nullptr || &block != &warp->block) return;
  --warp->watchers;
  warp_ = nullptr;
}

void Tracer::on_instruction(Warp& warp, const Instruction& instruction, Mask reached,
                            Mask /*lanes*/) {
  if (&warp != warp_ || (reached & selection_.lanes) == 0 || !instruction.line) return;
  if (instruction.line == line_ && reached == lanes_) return;
  line_ = instruction.line;
  lanes_ = reached;
  const std::string source = text_of(line_);
  print(fmt::format("{}:{}: {}: {}", line_.file->path, line_.number, describe_lanes(reached),
                    source.substr(std::min(source.find_first_not_of(" \t"), source.size()))));
}

void Tracer::on_access(const Access& access) {
  const Mask lanes = access.lanes & selection_.lanes;
  const MemoryEffect& effect = access.instruction.memory;
  if (&access.warp != warp_ || lanes == 0 || effect.space == Space::param ||
      effect.route != MemoryEffect::Route::plain)
    return;
  std::array<std::byte, 16 * warp_size> values{};
  load_bytes(access, values.data());
  constexpr std::array verbs{"load from ", "store to ", "after an atomic on "};
  std::string text = fmt::format("    {}{}:", verbs.at(static_cast<std::size_t>(access.kind)),
                                 name_of(*access.region));
  for (const unsigned lane : EachLane{lanes}) text += ' ' + print_lane(access, lane, values.data());
  print(text);
}

void Tracer::on_program_end(std::optional<int> /*status*/) {
  if (printed_ == 0)
    machine_.report(as_warning(
        {.problem = Problem::bad_setting, .message = "no thread ran that LAB_TRACE names"}));
}

void Tracer::print(const std::string& text) {
  if (printed_ == selection_.limit)
    std::fputs("the trace stops here; limit=N gives more\n", stderr);
  if (printed_++ < selection_.limit) std::fprintf(stderr, "%s\n", text.c_str());
}

}  // namespace emulator::record
