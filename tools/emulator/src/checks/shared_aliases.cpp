#include "checks/shared_aliases.hpp"

#include <set>

#include "engine/describe.hpp"
#include "engine/machine.hpp"
#include "support/names.hpp"
#include "support/text.hpp"

namespace emulator {
namespace {

// On a block, for each byte of its dynamic shared memory.
struct LastWrite {
  std::string_view array;
  const Instruction* instruction = nullptr;
};
struct LastWrites : std::vector<LastWrite> {};

// Nothing unless the address can have come from only one.
std::string_view array_of(const Access& access) {
  const Pointers pointers = access.instruction.memory.pointers;
  const std::vector<Pointer>& all = access.warp.frame->code.pointers;
  const unsigned index = std::countr_zero(pointers);
  return std::has_single_bit(pointers) && index < all.size() ? all[index].name : "";
}

}  // namespace

void SharedAliasChecker::on_grid_start(Grid& grid) {
  if (grid.launch.dynamic_shared_bytes == 0) return;
  std::set<std::string_view> arrays;
  for (const Code* code : grid.reach.codes) {
    for (const Pointer& pointer : code->pointers) {
      if (pointer.kind == Pointer::Kind::dynamic_shared) arrays.insert(pointer.name);
    }
  }
  is_listening_ = arrays.size() > 1;
  if (is_listening_) grid.machine.observers.add(listener_);
}

void SharedAliasChecker::on_grid_pause(Grid& grid) {
  if (std::exchange(is_listening_, false)) grid.machine.observers.remove(listener_);
}

void SharedAliasChecker::Listener::on_block_start(Block& block) {
  block.attachments.get<LastWrites>().assign(block.grid.launch.dynamic_shared_bytes, {});
}

void SharedAliasChecker::Listener::on_access(const Access& access) {
  if (!access.region->name.empty()) return;
  const Instruction& instruction = access.instruction;
  Block& block = access.warp.block;
  LastWrites& writes = block.attachments.get<LastWrites>();
  const std::string_view array = array_of(access);
  for (const unsigned lane : EachLane{access.lanes}) {
    const LastWrite last = writes[access.index(lane)];
    if (access.kind != AccessKind::load)
      std::fill_n(&writes[access.index(lane)], access.bytes, LastWrite{array, &instruction});
    if (access.kind == AccessKind::store || array.empty() || last.array.empty() ||
        last.array == array ||
        !block.journal->is_first(Problem::aliased_shared_memory, instruction)) {
      continue;
    }
    block.journal->diagnostics.push_back(
        {Problem::aliased_shared_memory,
         user_line(access.warp, instruction),
         fmt::format("two extern __shared__ arrays are the same memory: {} reads byte {} of `{}`, "
                     "and finds what was written to `{}`",
                     describe_thread(access.warp, lane), access.index(lane), variable_name(array),
                     variable_name(last.array)),
         {{last.instruction->line, "that was written here"}},
         "a block has one piece of dynamic shared memory, and every extern __shared__ array starts "
         "at its start. Declare one, and "
         "point into it: float* second = reinterpret_cast<float*>(first + n)",
         Severity::warning,
         position_of(access.warp, lane),
         last.instruction->line});
  }
}

}  // namespace emulator
