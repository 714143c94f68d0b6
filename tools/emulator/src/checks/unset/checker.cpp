#include "checks/unset/checker.hpp"

#include "checks/unset/accesses.hpp"
#include "checks/unset/bytes.hpp"
#include "checks/unset/shadow_registers.hpp"
#include "checks/unset/transfers.hpp"
#include "engine/machine.hpp"

namespace emulator::unset {
namespace {

void require_set(Warp& warp, const Instruction& instruction, const Operand& operand, Mask lanes,
                 const char* use) {
  const Shadow* shadow = shadow_of(*warp.frame, operand);
  if (shadow == nullptr || (shadow->lanes & lanes) == 0) return;
  if (is_library_code(instruction) || is_library_code(*shadow->source->instruction)) return;
  note_use(*shadow->source, warp, instruction, use);
}

// What an earlier block left behind depends on the host's threads, so that is wiped too.
void start_function(Warp& warp, const Frame& frame, Mask lanes) {
  for (std::size_t i = 0; i < frame.locals.size(); ++i) {
    const Region& local = frame.locals[i];
    auto* shadow = local.attachments.find<ShadowMemory>();
    if (shadow == nullptr) continue;
    if (lanes == warp.present) shadow->reset();
    for (const unsigned lane : EachLane{lanes != warp.present ? lanes : 0}) {
      shadow->unset({lane * local.lane_stride, local.size}, nullptr);
    }
    if (frame.caller == nullptr && !frame.code.locals[i].is_parameter) {
      std::memset(local.data, unset_byte, warp_size * local.lane_stride);
    }
  }
  for (const std::uint32_t number : frame.code.early_reads) {
    const Register& early = frame.code.registers[number];
    const Instruction& first_use = frame.code.instructions[early.readers[0]];
    if (is_library_code(first_use)) continue;
    Shadow shadow = wholly_unset(lanes, source_in_variable(warp, first_use));
    shadow.results = 0;  // the padding of a struct in registers looks the same
    set_shadow(warp, frame, early.operand, &shadow, lanes);
  }
}

// NVIDIA's own examples sum over part of a warp, and count on a lane outside the mask giving 0.
bool is_part_of_a_sum(const Instruction* shuffle) {
  const Instruction* next = shuffle + 1;
  while (next->is_one_of({Opcode::mov, Opcode::shfl})) ++next;
  return next->opcode == Opcode::add;
}

// Each lane's result depends on every lane's input.
void follow_reduction(const WarpOperation& operation) {
  const Source* source = nullptr;
  for (const Path& path : operation.paths) {
    const Shadow* shadow = shadow_of(*path.frame, path.next->in[0]);
    if (shadow != nullptr && (shadow->lanes & path.lanes) != 0) source = shadow->source;
  }
  if (source == nullptr) return;
  for (const Path& path : operation.paths) {
    const Shadow shadow = wholly_unset(path.lanes, source);
    set_shadow(operation.warp, *path.frame, path.next->out[0], &shadow, path.lanes);
  }
}

void follow_shuffle(const WarpOperation& shuffle) {
  Shadow offered;
  for (const Path& path : shuffle.paths) {
    const Shadow* shadow = shadow_of(*path.frame, path.next->in[0]);
    if (shadow == nullptr) continue;
    offered.lanes |= shadow->lanes & path.lanes;
    offered.results |= shadow->results & path.lanes;
    offered.source = shadow->source;
    copy_lanes(offered.bits.data(), shadow->bits.data(), path.lanes);
  }
  for (const Path& path : shuffle.paths) {
    Shadow taken{.source = offered.source};
    for (const unsigned lane : EachLane{path.lanes}) {
      const unsigned from = shuffle.source[lane];
      const bool is_absent = !has_lane(shuffle.lanes, from);
      if (!is_absent && !has_lane(offered.lanes, from)) continue;
      if (!has_lane(shuffle.mask, from) && is_part_of_a_sum(path.next)) continue;
      taken.lanes |= lane_bit(lane);
      taken.bits[lane] = is_absent ? UINT64_MAX : offered.bits[from];
      if (is_absent || has_lane(offered.results, from)) taken.results |= lane_bit(lane);
      if (taken.source == nullptr)
        taken.source = source_in_shuffle(shuffle.warp, *path.next, lane, from);
    }
    set_shadow(shuffle.warp, *path.frame, path.next->out[0], taken.lanes != 0 ? &taken : nullptr,
               path.lanes);
  }
}

}  // namespace

UnsetValueChecker::UnsetValueChecker(Machine& machine) : machine_(machine) {
  machine.attachments.get<Sources>();
}

void UnsetValueChecker::on_allocate(Allocation& memory) {
  if (memory.host_can_reach() || memory.space == Space::constant) return;
  ShadowMemory& shadow = memory.attachments.get<ShadowMemory>(memory);
  if (memory.is_variable) shadow.set(Range{0, memory.size});
}

void UnsetValueChecker::on_transfer(const Transfer& transfer) {
  follow_transfer(machine_, transfer);
}

void UnsetValueChecker::on_commit(Grid& /*grid*/, std::span<Journal* const> journals, Shard shard) {
  for (const Journal* journal : journals) commit_stores(*journal, shard);
}

void UnsetValueChecker::on_merge(Grid& grid, Journal& journal) {
  merge_pending_bytes(journal);
  Uses* uses = journal.attachments.find<Uses>();
  if (uses == nullptr) return;
  std::ranges::move(*uses, std::back_inserter(grid.attachments.get<Uses>()));
  uses->clear();
}

void UnsetValueChecker::on_grid_pause(Grid& grid) {
  Uses* uses = grid.attachments.find<Uses>();
  if (uses == nullptr) return;
  // They come ahead of a fault, which they may have caused.
  std::vector<Diagnostic> reports;
  for (const auto& [source, use] : std::exchange(*uses, {}))
    reports.push_back(explain(*source, use));
  grid.diagnostics.insert(grid.diagnostics.begin(), reports.begin(), reports.end());
}

void UnsetValueChecker::on_block_start(Block& block) {
  for (const auto& region : block.shared) shadow_memory_of(*region)->reset();
  const Code& code = block.warps[0].kernel_frame->code;
  const bool starts_unset = !code.locals.empty() || !code.early_reads.empty();
  for (Warp& warp : block.warps) {
    if (warp.watchers != 0) clear_shadows(warp);
    if (starts_unset) start_function(warp, *warp.kernel_frame, warp.present);
  }
}

void UnsetValueChecker::on_call(Warp& warp, Frame& callee, Mask lanes) {
  start_function(warp, callee, lanes);
}

void UnsetValueChecker::on_instruction(Warp& warp, const Instruction& instruction, Mask reached,
                                       Mask lanes) {
  const bool is_branch = instruction.flow != Flow::next && instruction.flow != Flow::wait;
  if (is_branch && instruction.guarded)
    require_set(warp, instruction, instruction.guard, reached, "it decides a branch here");
  if (lanes == 0) return;
  if (is_branch && !instruction.in.empty())
    require_set(warp, instruction, instruction.in[0], lanes, "it decides a branch here");
  const bool has_address = instruction.memory.has_address();
  if (has_address)
    require_set(warp, instruction, instruction.in[0], lanes, "it decides an address here");
  if (instruction.memory.route == MemoryEffect::Route::copy)
    require_set(warp, instruction, instruction.in[1], lanes, "it decides an address here");
  if (!has_address && instruction.flow != Flow::wait) return propagate(warp, instruction, lanes);
  // A shuffle's result is known only when its lanes have met.
  for (std::size_t i = instruction.opcode == Opcode::shfl ? 1 : 0; i < instruction.out.size();
       ++i) {
    set_shadow(warp, *warp.frame, instruction.out[i], nullptr, lanes);
  }
}

void UnsetValueChecker::on_access(const Access& access) { follow_access(access); }

void UnsetValueChecker::on_division_by_zero(Warp& warp, const Instruction& instruction,
                                            Mask lanes) {
  // A divisor that is itself unset has given the result its source already.
  const Shadow* held = shadow_of(*warp.frame, instruction.out[0]);
  if (held != nullptr) lanes &= ~held->lanes;
  if (lanes == 0 || is_library_code(instruction)) return;
  const Shadow shadow =
      wholly_unset(lanes, source_in_division(warp, instruction, first_lane(lanes)));
  set_shadow(warp, *warp.frame, instruction.out[0], &shadow, lanes);
}

void UnsetValueChecker::on_warp_operation(const WarpOperation& operation) {
  const bool all_is_set = operation.warp.watchers == 0 && operation.lanes == all_lanes;
  if (operation.opcode == Opcode::shfl && !all_is_set) follow_shuffle(operation);
  if (operation.opcode == Opcode::redux && !all_is_set) follow_reduction(operation);
}

}  // namespace emulator::unset
