#include <set>

#include "engine/device_library.hpp"
#include "engine/program.hpp"

namespace emulator {
namespace {

void add_access(Reach& reach, const Code& code, const MemoryEffect& effect) {
  const auto is_alike = [&](const Reach::GlobalAccess& other) {
    return other.code == &code && other.effect.pointers == effect.pointers &&
           other.effect.kind == effect.kind && other.effect.scope == effect.scope;
  };
  if (std::ranges::none_of(reach.global_accesses, is_alike))
    reach.global_accesses.push_back({&code, effect});
}

void add_instruction(Reach& reach, const Code& code, const Instruction& instruction) {
  const MemoryEffect& effect = instruction.memory;
  const bool is_builtin = effect.route == MemoryEffect::Route::builtin;
  const bool is_ordered = instruction.ordering == Ordering::in_order;
  reach.communicates |= is_ordered;
  reach.releases |= effect.releases() || (is_builtin && is_ordered);
  reach.is_repeatable &= (!is_builtin || code.calls[instruction.immediate].builtin.ends_grid) &&
                         instruction.dependence != Dependence::time;
  reach.has_barrier_objects |= effect.route == MemoryEffect::Route::barrier;
  reach.has_matrices |= instruction.matrix != nullptr;
  reach.calls_through_pointers |= instruction.flow == Flow::call && instruction.in[0].is_register();
  if (effect.may_be_global() && !is_builtin) add_access(reach, code, effect);
}

Reach reach_of(const Function& root) {
  Reach reach;
  std::set<const Function*> found{&root};
  std::set<const SharedVariable*> variables;
  for (std::vector<const Function*> pending{&root}; !pending.empty();) {
    const Function& function = *pending.back();
    pending.pop_back();
    const Code& code = function.code();
    reach.codes.push_back(&code);
    reach.registers = std::max(reach.registers, function.syntax.resources.registers);
    variables.insert(code.shared_variables.begin(), code.shared_variables.end());
    for (const Instruction& instruction : code.instructions)
      add_instruction(reach, code, instruction);

    const auto add = [&](const Function* callee) {
      if (callee != nullptr && found.insert(callee).second) pending.push_back(callee);
    };
    for (const CallSite& call : code.calls) {
      add(call.callee);
      reach.uses_heap |= call.builtin.call == device_malloc || call.builtin.call == device_free;
      reach.prints |= call.builtin.call == device_printf;
    }
    if (reach.calls_through_pointers)
      std::ranges::for_each(root.module->program.address_taken(), add);
  }
  for (const SharedVariable* variable : variables) reach.shared_bytes += variable->bytes;
  return reach;
}

}  // namespace

std::pair<std::uint32_t, std::uint32_t> Reach::ids() const {
  std::pair<std::uint32_t, std::uint32_t> range{UINT32_MAX, 0};
  for (const Code* code : codes) {
    range = {std::min(range.first, code->instructions.front().id),
             std::max(range.second, code->instructions.back().id)};
  }
  return range;
}

const Reach& Function::reach() const {
  // A kernel that has been decoded since may have taken another function's address.
  const auto is_decoded = [&](const Function* function) {
    return std::ranges::count(known_reach->codes, function->decoded.get()) != 0;
  };
  if (!known_reach || (known_reach->calls_through_pointers &&
                       !std::ranges::all_of(module->program.address_taken(), is_decoded))) {
    known_reach = reach_of(*this);
  }
  return *known_reach;
}

}  // namespace emulator
