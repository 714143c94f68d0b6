#include "checks/races/idioms.hpp"

#include "checks/data_flow.hpp"

namespace emulator::races {
namespace {

// An atomic that changes nothing unless a test holds, such as a compare-and-swap or a maximum.
bool is_testing_atomic(const Instruction& instruction) {
  using enum Update;
  const Update update = instruction.memory.update;
  return instruction.is_plain(AccessKind::atomic) &&
         (update == cas || update == min || update == max || update == bit_or || update == bit_and);
}

void find_strength(const Instruction& instruction, const ValueUses& uses, Role& role) {
  const MemoryEffect& memory = instruction.memory;
  bool is_strong = true;
  if (memory.order == Order::volatile_) role.traits |= What::is_volatile;
  if (memory.order == Order::volatile_ && memory.kind == AccessKind::load) {
    // A maximum that a warp finds in shared memory is compared too, but is then stored back.
    const bool is_data = !memory.may_be_global() && uses.stored_volatile;
    is_strong = role.observes = uses.compared && !is_data;
  } else if (memory.kind != AccessKind::store) {
    // If the value is dropped, or is a count that only picks a slot, the thread goes on in the same
    // way whichever other threads came first.
    const bool counts = memory.kind == AccessKind::atomic &&
                        (memory.update == Update::add || memory.update == Update::inc);
    role.observes = uses.as_value || (uses.as_address && !counts);
    if (memory.kind == AccessKind::atomic && !uses.as_value && !uses.as_address)
      role.traits |= What::blind;
  }
  if (is_strong) role.traits |= What::strong;
  if (memory.scope == Scope::block) role.traits |= What::block_scope;
}

// As in `if (level[u] == -1) level[u] = next`. A value that depends on the thread's index, or on
// what was tested, would make it matter which thread wins.
bool is_claim(const Code& code, const Instruction& store,
              const std::vector<const Instruction*>& tests) {
  return std::ranges::any_of(tests, [&](const Instruction* test) {
    if (!are_alike(code, test->in[0], store.in[0]) || test->immediate != store.immediate)
      return false;
    const Ingredients value = ingredients_of(code, store.in[1]);
    return !value.has_index() && std::ranges::count(value.opaque, test) == 0;
  });
}

}  // namespace

void Roles::learn(const Reach& reach) {
  roles_.resize(program_.end_of_ids());
  is_learnt_.resize(program_.end_of_ids());
  for (const Code* code : reach.codes) {
    if (!is_learnt_[code->instructions[0].id]) learn(*code);
    is_learnt_[code->instructions[0].id] = true;
  }
}

void Roles::learn(const Code& code) {
  std::size_t end_of_testing_atomics = 0;
  for (const Instruction& instruction : code.instructions) {
    if (is_testing_atomic(instruction) || instruction.flow == Flow::call)
      end_of_testing_atomics = code.index_of(instruction);
  }
  std::vector<const Instruction*> tests;
  for (const Instruction& instruction : code.instructions) {
    const MemoryEffect& memory = instruction.memory;
    if (memory.route == MemoryEffect::Route::none || memory.space == Space::param ||
        memory.space == Space::local)
      continue;
    Role& role = roles_[instruction.id];
    role.is_all_library = !instruction.line && instruction.innermost;
    const bool is_plain = memory.route == MemoryEffect::Route::plain;
    const ValueUses uses =
        is_plain ? find_value_uses(code, instruction, memory.is_strong()) : ValueUses{};
    if (memory.is_strong()) find_strength(instruction, uses, role);
    if (memory.cache == MemoryEffect::Cache::read_only && !instruction.is_from_library)
      role.traits |= What::read_only;
    role.is_guess = uses.swapped;
    role.is_test_before_atomic =
        uses.compared && code.index_of(instruction) < end_of_testing_atomics;
    role.is_tested = uses.compared_uniformly && memory.kind == AccessKind::load;
    if (role.is_tested) tests.push_back(&instruction);
    role.is_claim = instruction.is_plain(AccessKind::store) && is_claim(code, instruction, tests);
    role.site = sites_.try_emplace({instruction.line, role.traits, memory.kind}, sites_.size() + 1)
                    .first->second;
  }
}

Harm Roles::harm_of_read(What read, What write) const {
  const Role& role = roles_[read.instruction()];
  if (role.is_tested && roles_[write.instruction()].is_claim) return Harm::slight;
  if (!write.has(What::strong)) return Harm::full;
  // A look at a counter's progress.
  if (read.has(What::is_volatile)) return write.has(What::is_volatile) ? Harm::full : Harm::none;
  const bool is_repeated_by_atomic =
      role.is_guess ||
      (role.is_test_before_atomic && is_testing_atomic(program_.instruction(write.instruction())));
  return write.is_atomic() && is_repeated_by_atomic ? Harm::none : Harm::full;
}

Harm Roles::harm_of(What a, What b) const {
  if (roles_[a.instruction()].is_all_library && roles_[b.instruction()].is_all_library)
    return Harm::none;
  if (a.has(What::strong) && b.has(What::strong)) {
    // A library knows what its flags are for.
    const bool are_librarys = program_.instruction(a.instruction()).is_from_library &&
                              program_.instruction(b.instruction()).is_from_library;
    return are_librarys ? Harm::none : Harm::full;
  }
  if (!a.has(What::writes)) return harm_of_read(a, b);
  return !b.has(What::writes) ? harm_of_read(b, a) : Harm::full;
}

}  // namespace emulator::races
