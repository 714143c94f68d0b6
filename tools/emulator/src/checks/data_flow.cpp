#include "checks/data_flow.hpp"

#include <deque>
#include <set>

namespace emulator {
namespace {

// A flag is tested soon after it is read, so there is no need to follow a value far.
constexpr unsigned max_steps = 10;

// Whether the result stands for the input, as a field or a copy of it does and a sum does not.
bool keeps_identity(const Instruction& instruction) {
  return !instruction.is_one_of({Opcode::add, Opcode::mul, Opcode::mad, Opcode::fma}) ||
         !std::ranges::all_of(instruction.in, &Operand::is_register);
}

// A register that holds the value, or something computed from it.
struct Holder {
  Operand operand;
  unsigned steps;
  bool is_value_itself;
};

// Returns whether the value goes on into the instruction's results.
bool note_use(const Code& code, const Instruction& user, const Holder& holder, ValueUses& uses) {
  const auto is_held = [&](const Operand& operand) { return operand.is_same_as(holder.operand); };
  const bool accesses_memory = user.memory.route == MemoryEffect::Route::plain;
  if (accesses_memory && std::none_of(user.in.begin() + 1, user.in.end(), is_held)) {
    uses.as_address = true;
    return false;
  }
  const bool tests = user.is_one_of({Opcode::setp, Opcode::set});
  if (!tests && !accesses_memory && !user.out.empty() && holder.steps < max_steps) return true;
  uses.as_value = true;
  if (!holder.is_value_itself) return false;
  // What is passed to another function, or returned, may well be compared there.
  uses.compared |= tests || (accesses_memory && user.memory.space == Space::param);
  uses.compared_uniformly |=
      tests && ingredients_of(code, user.in[is_held(user.in[0]) ? 1 : 0]).is_uniform();
  uses.swapped |= user.is_plain(AccessKind::atomic) && user.memory.update == Update::cas;
  uses.stored_volatile |= user.memory.order == Order::volatile_;
  return false;
}

}  // namespace

ValueUses find_value_uses(const Code& code, const Instruction& load, bool follows_results) {
  std::deque<Holder> pending;
  std::set<std::pair<std::uint32_t, bool>> seen;
  const auto follow = [&](const Instruction& writer, unsigned steps, bool is_value_itself) {
    for (const Operand& out : writer.out) {
      const bool is_wanted = is_value_itself || follows_results;
      if (is_wanted && seen.emplace(out.number, is_value_itself).second)
        pending.push_back({out, steps, is_value_itself});
    }
  };
  ValueUses uses;
  for (follow(load, 0, true); !pending.empty(); pending.pop_front()) {
    const Holder holder = pending.front();
    for (const std::uint32_t reader : code.registers[holder.operand.number].readers) {
      const Instruction& user = code.instructions[reader];
      if (note_use(code, user, holder, uses))
        follow(user, holder.steps + (user.opcode == Opcode::mov ? 0 : 1),
               holder.is_value_itself && keeps_identity(user));
    }
  }
  return uses;
}

void Ingredients::add(const Instruction& instruction) {
  const std::uint8_t axes = instruction.axis < 3 ? 1 << instruction.axis : 7;
  if (instruction.dependence == Dependence::thread) thread_axes |= axes;
  if (instruction.dependence == Dependence::block) block_axes |= axes;
}

Ingredients ingredients_of(const Code& code, const Operand& operand) {
  Ingredients found;
  std::set<std::uint32_t> seen;
  for (std::vector<Operand> pending{operand}; !pending.empty();) {
    const Operand next = pending.back();
    pending.pop_back();
    if (!next.is_register() || !seen.insert(next.number).second) continue;
    for (const std::uint32_t index : code.registers[next.number].writers) {
      const Instruction& writer = code.instructions[index];
      found.add(writer);
      if (writer.only_computes()) {
        pending.insert(pending.end(), writer.in.begin(), writer.in.end());
      } else {
        found.opaque.push_back(&writer);
      }
    }
  }
  return found;
}

bool are_alike(const Code& code, const Operand& a, const Operand& b, unsigned depth) {
  if (a.is_same_as(b)) return true;
  const Instruction* one = code.only_writer(a);
  const Instruction* other = code.only_writer(b);
  if (one == nullptr || other == nullptr || depth == max_steps) return false;
  const bool follows_from_inputs = one->only_computes() || one->is_plain(AccessKind::load);
  return follows_from_inputs && one->out.size() == 1 && one->execute == other->execute &&
         one->immediate == other->immediate && one->flags == other->flags &&
         std::ranges::equal(one->in, other->in, [&](const Operand& x, const Operand& y) {
           return are_alike(code, x, y, depth + 1);
         });
}

}  // namespace emulator
