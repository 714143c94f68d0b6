#include "record/stepper.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace emulator::record {
namespace {

// A library's loop is part of the user's step, until it has done this much.
constexpr std::size_t max_effects_in_step = 256;

SourceLine line_of(const Frame& frame, const Instruction& instruction) {
  return instruction.line || frame.caller == nullptr ? instruction.line
                                                     : line_of(*frame.caller, *frame.call);
}

// nvcc leaves jumps and copies at the ends of branches, which are no part of the source.
bool is_plumbing(const Instruction& instruction) {
  return instruction.opcode == Opcode::mov ||
         (instruction.flow == Flow::branch && !instruction.guarded);
}

// With -G, nvcc keeps initializers and temporaries in variables that the source has no name for.
bool is_compilers_constant(const Region& region) {
  return region.space == Space::global && region.name.find('$') != std::string::npos;
}

unsigned depth_of(const SourceMap& map, int position) {
  unsigned depth = 0;
  for (; position >= 0; position = map.positions[position].inlined_at) {
    for (const auto* scope = map.positions[position].scope; scope != nullptr; scope = scope->parent)
      ++depth;
  }
  return depth;
}

}  // namespace

int users_position(const SourceMap& map, int position) {
  for (; position >= 0; position = map.positions[position].inlined_at) {
    const SourceLine line = map.positions[position].line;
    if (line && line.file->is_users()) break;
  }
  return position;
}

void Stepper::start(Block& block, std::uint32_t warps, LaunchNames& names, const Insight& insight,
                    Listener listener) {
  block_ = &block;
  warps_ = warps;
  names_ = &names;
  insight_ = &insight;
  listener_ = std::move(listener);
  static_cast<StepHead&>(step_) = {};
  states_.resize(block.warps.size());
  for (Warp& warp : block.warps) {
    if (follows(warp)) ++warp.watchers;
    states_[warp.index].last_lines = {};
    for (auto& [variable, values] : states_[warp.index].held) values.lanes = 0;
  }
}

void Stepper::stop() {
  flush();
  for (Warp& warp : block_->warps) {
    if (follows(warp)) --warp.watchers;
  }
  warps_ = 0;
  listener_ = {};
}

void Stepper::flush() {
  if (!std::exchange(is_open_, false)) return;
  if (std::exchange(warps_may_have_moved_, false)) {
    step_.waiting_warps = step_.ended_warps = 0;
    for (const Warp& warp : block_->warps) {
      const auto is_at_barrier = [](const Path& path) {
        return path.next->opcode == Opcode::barrier;
      };
      if (std::ranges::any_of(warp.waiting, is_at_barrier)) step_.waiting_warps |= 1U << warp.index;
      if (warp.live == 0) step_.ended_warps |= 1U << warp.index;
    }
  }
  listener_(step_);
}

void Stepper::open(const Warp& warp, const Instruction& instruction, Mask lanes) {
  flush();
  is_open_ = true;
  frame_ = warp.frame;
  first_ = last_ = step_.instruction = &instruction;
  has_jumped_back_ = step_.is_barrier = false;
  step_.path = &names_->path_of(*frame_);
  step_.line = line_of(*frame_, instruction);
  step_.warp = warp.index;
  step_.lanes = lanes;
  step_.changes.clear();
  step_.touches.clear();
  Lanes<std::uint32_t> numbers;
  numbers.fill(step_.line.number);
  copy_lanes(states_[warp.index].last_lines.data(), numbers.data(), lanes);
}

bool Stepper::continues_step(const Warp& warp, const Instruction& instruction, SourceLine line,
                             Mask reached) const {
  if (!is_open_ || warp.index != step_.warp || line != step_.line || step_.is_barrier ||
      step_.touches.size() + step_.changes.size() > max_effects_in_step)
    return false;
  if (!instruction.line || instruction.line != instruction.innermost)
    return (reached & ~step_.lanes) == 0;
  const bool has_come_round = warp.frame == frame_ && has_jumped_back_ && &instruction >= first_;
  return reached == step_.lanes && !has_come_round && (warp.frame == frame_ || !last_->line);
}

void Stepper::on_instruction(const Warp& warp, const Instruction& instruction, Mask reached) {
  // These are the results of the instruction before, and so belong to its step.
  const SourceMap* map = warp.frame->code.source_map.get();
  const SourceMap::Position* position =
      map != nullptr && instruction.position >= 0 ? &map->positions[instruction.position] : nullptr;
  if (position != nullptr) {
    for (const auto& assignment : position->assignments)
      assign(warp, instruction, assignment, reached);
    note_written_lanes(*warp.frame, instruction, reached);
  }
  if (instruction.synthetic && instruction.flow == Flow::branch) return;

  const SourceLine line = line_of(*warp.frame, instruction);
  if (is_open_ && warp.index == step_.warp && warp.frame == frame_ && reached == step_.lanes &&
      &instruction < last_ && instruction.line == instruction.innermost)
    has_jumped_back_ = true;
  if (!continues_step(warp, instruction, line, reached)) {
    const bool is_on_new_line =
        states_[warp.index].last_lines[first_lane(reached)] != line.number &&
        (position == nullptr || !position->is_inherited);
    if (is_plumbing(instruction) && !is_on_new_line) return;
    open(warp, instruction, reached);
  }
  if (map != nullptr && warp.frame == frame_) note_scope(instruction);
  last_ = &instruction;
  step_.is_barrier = instruction.opcode == Opcode::barrier;
  warps_may_have_moved_ |=
      step_.is_barrier || instruction.flow == Flow::ret || instruction.flow == Flow::exit;
}

std::vector<Mask>& Stepper::written_lanes(const Frame& frame) {
  struct Written {
    std::uint64_t block = UINT64_MAX;
    std::vector<Mask> lanes;
  };
  Written& written = frame.attachments.get<Written>();
  if (std::exchange(written.block, block_->rank) != block_->rank)
    written.lanes.assign(frame.code.registers.size(), 0);
  return written.lanes;
}

// A variable that only some branches set is copied, where they join, from a register that the
// other lanes have never written. The checker does not look for that.
void Stepper::note_written_lanes(const Frame& frame, const Instruction& instruction, Mask lanes) {
  std::vector<Mask>& written = written_lanes(frame);
  const bool copies = instruction.opcode == Opcode::mov && instruction.in.size() == 1 &&
                      instruction.in[0].is_register() &&
                      !frame.code.registers[instruction.in[0].number].writers.empty();
  const Mask given = copies ? lanes & written[instruction.in[0].number] : lanes;
  for (const Operand& out : instruction.out)
    written[out.number] = (written[out.number] & ~lanes) | given;
}

// `for (int i = 0; ...)` starts outside the scope of i, and the step should show it.
void Stepper::note_scope(const Instruction& instruction) {
  const SourceMap& map = *frame_->code.source_map;
  if (instruction.position < 0 || instruction.line != instruction.innermost) return;
  const int shown = step_.instruction->position;
  if (shown >= 0 && map.positions[shown].scope == map.positions[instruction.position].scope) return;
  if (depth_of(map, instruction.position) > depth_of(map, users_position(map, shown)))
    step_.instruction = &instruction;
}

Values Stepper::values_in_register(const Warp& warp, const Operand& operand, unsigned bytes,
                                   Mask lanes) const {
  Values values;
  values.bytes = bytes;
  values.lanes = lanes;
  values.unset = insight_->unset_in_register(*warp.frame, operand) & lanes;
  if (operand.width == 4 && bytes == 4) {
    std::memcpy(values.rows.data(), warp.read<std::uint32_t>(operand), sizeof(Row));
    return values;
  }
  const std::uint64_t kept_bits = UINT64_MAX >> (64 - 8 * bytes);
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const std::uint64_t value =
        kept_bits &
        (operand.width == 0 ? warp.predicate(operand) >> lane & 1 : warp.value(operand, lane));
    values.rows[0][lane] = value;
    values.rows[1][lane] = value >> 32;
  }
  return values;
}

Values Stepper::values_in_memory(const Access& access) const {
  Values values;
  values.bytes = access.bytes;
  values.lanes = access.lanes;
  values.unset = insight_->unset_in_memory(access);
  if (access.bytes == 4) {
    values.rows[0] = {};
    load_bytes(access, values.rows.data());
    return values;
  }
  std::array<std::byte, Values::max_bytes * warp_size> bytes{};
  load_bytes(access, bytes.data());
  for (unsigned row = 0; row < values.row_count(); ++row) {
    values.rows[row] = {};
    for (const unsigned lane : EachLane{access.lanes})
      std::memcpy(&values.rows[row][lane], &bytes[lane * access.bytes + 4 * row],
                  std::min(access.bytes, 4U));
  }
  return values;
}

void Stepper::assign(const Warp& warp, const Instruction& instruction,
                     const SourceMap::Assignment& assignment, Mask lanes) {
  const std::uint64_t bytes = assignment.variable->type->bytes;
  if (bytes == 0 || bytes > sizeof(std::uint64_t)) return;
  const CallPath* path = &names_->path_of(*warp.frame);
  const Operand& value = assignment.value;
  Values values = values_in_register(
      warp, value.is_register() ? warp.frame->code.registers[value.number].operand : value, bytes,
      lanes);
  const Mask written = value.is_register() ? written_lanes(*warp.frame)[value.number] : all_lanes;
  values.unset |= lanes & ~written;
  Values& held = states_[warp.index].held[{path, assignment.variable}];
  values.lanes = lanes &= written | held.lanes;  // the others have never had a value
  Mask differing = ~held.lanes | (held.unset ^ values.unset);
  for (unsigned row = 0; row < values.row_count(); ++row) {
    differing |=
        lanes_where([&](unsigned lane) { return held.rows[row][lane] != values.rows[row][lane]; });
    copy_lanes(held.rows[row].data(), values.rows[row].data(), lanes);
  }
  held.lanes |= lanes;
  held.unset = (held.unset & ~lanes) | values.unset;
  values.lanes &= differing;
  if (values.lanes == 0) return;
  if (!is_open_ || step_.warp != warp.index || (step_.lanes & lanes) == 0)
    open(warp, instruction, lanes);
  step_.changes.push_back({path, assignment.variable, 0, values});
}

Touch& Stepper::add_touch(const Warp& warp, const Instruction& instruction, const Region& region,
                          Touch::Kind kind, unsigned bytes, std::int64_t index) {
  RecentArray& recent = recent_arrays_[instruction.id % recent_arrays_.size()];
  if (recent.instruction != instruction.id || recent.address != region.address)
    recent = {instruction.id, region.address, &names_->array_for(warp, instruction, region)};
  const auto start = static_cast<std::int64_t>(region.address + index - recent.array->address);
  return step_.touches.emplace_back(Touch{recent.array, kind, bytes, start});
}

void Stepper::on_access(const Access& access) {
  using Route = MemoryEffect::Route;
  const Instruction& instruction = access.instruction;
  const Space space = access.region->space;
  const Route route = instruction.memory.route;
  if (space == Space::param ||
      (route != Route::plain && route != Route::matrix && route != Route::copy))
    return;
  if (is_compilers_constant(*access.region)) return;
  if (!is_open_ || step_.warp != access.warp.index) open(access.warp, instruction, access.lanes);
  if (space == Space::local) return on_local_store(access);

  const auto add = [&](Touch::Kind kind, const Values& values) {
    Touch& touch = add_touch(access.warp, instruction, *access.region, kind, access.bytes,
                             static_cast<std::int64_t>(access.start));
    std::memcpy(touch.offsets.data(), access.offset, sizeof(Row));
    touch.values = values;
  };
  if (access.kind != AccessKind::atomic)
    return add(access.kind == AccessKind::load ? Touch::Kind::load : Touch::Kind::store,
               values_in_memory(access));
  add(Touch::Kind::atomic, values_in_register(access.warp, instruction.in.back(),
                                              std::min(access.bytes, 8U), access.lanes));
  if (space == Space::shared) add(Touch::Kind::contents, values_in_memory(access));
}

// The variable may be that of a caller, and each lane may store to a different part of it.
void Stepper::on_local_store(const Access& access) {
  if (access.kind == AccessKind::load) return;
  const Region& region = *access.region;
  const Frame* owner = access.warp.frame;
  while (region.address < owner->first_local_address) owner = owner->caller;
  if (!owner->code.source_map) return;
  for (const auto& [variable, local, first] : owner->code.source_map->locals) {
    if (&owner->locals[local] != &region) continue;
    const auto offset_of = [&](unsigned lane) {
      return access.index(lane) - lane * region.lane_stride - first;
    };
    Values values = values_in_memory(access);
    for (Mask rest = access.lanes; rest != 0; rest &= ~values.lanes) {
      const std::uint64_t offset = offset_of(first_lane(rest));
      values.lanes = rest & lanes_where([&](unsigned lane) { return offset_of(lane) == offset; });
      if (offset < max_variable_bytes &&
          offset + access.bytes <= std::min(variable->type->bytes, max_variable_bytes))
        step_.changes.push_back(
            {&names_->path_of(*owner), variable, static_cast<std::uint32_t>(offset), values});
    }
  }
}

void Stepper::on_bad_access(const BadAccess& access) {
  const Region* region = access.region;
  if (region == nullptr || region->space == Space::local || region->space == Space::param ||
      !is_open_)
    return;
  const auto kind =
      access.kind == AccessKind::load ? Touch::Kind::bad_load : Touch::Kind::bad_store;
  add_touch(access.warp, access.instruction, *region, kind, access.bytes,
            static_cast<std::int64_t>(access.address - region->address))
      .values.lanes = lane_bit(access.lane);
}

}  // namespace emulator::record
