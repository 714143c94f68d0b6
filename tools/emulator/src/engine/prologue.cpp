// Much of a short kernel works out what is the same in every block: its parameters, and what
// follows from them and from the thread's index. A warp's frame serves block after block, so those
// instructions need to run only once.
#include "engine/code.hpp"

namespace emulator {
namespace {

// Each one's result takes a place of its own, which is room in the host's cache.
constexpr std::size_t max_prologue = 64;

}  // namespace

void find_prologue(Code& code) {
  std::vector<bool> is_hoisted(code.instructions.size());
  const auto is_invariant = [&](const Operand& input) {
    const Instruction* writer = code.only_writer(input);
    return !input.is_register() || (writer != nullptr && is_hoisted[code.index_of(*writer)]);
  };
  for (const Instruction& instruction : code.instructions) {
    const auto is_only_writer = [&](const Operand& out) {
      return code.only_writer(out) != nullptr;
    };
    // A division is left where it is, since it is a fault if a thread reaches it with a zero.
    const bool fits = instruction.only_computes() && !instruction.guarded &&
                      instruction.dependence != Dependence::block &&
                      !instruction.is_one_of({Opcode::div, Opcode::rem}) &&
                      std::ranges::all_of(instruction.in, is_invariant) &&
                      std::ranges::all_of(instruction.out, is_only_writer);
    if (!fits || code.prologue.size() == max_prologue) continue;
    is_hoisted[code.index_of(instruction)] = true;
    code.prologue.push_back(code.index_of(instruction));
  }
  // A branch may still land on one of them. It then runs again, which changes nothing.
  for (std::size_t i = code.instructions.size() - 1; i-- > 0;) {
    if (is_hoisted[i + 1]) code.instructions[i].step += code.instructions[i + 1].step;
  }
}

}  // namespace emulator
