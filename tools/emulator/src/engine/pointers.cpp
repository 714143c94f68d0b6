// Works out, for each access, which parameters and variables its address may have come from.
#include <utility>

#include "engine/code.hpp"

namespace emulator {
namespace {

// The inputs that may be a pointer on which the result is based. A multiple of one is no pointer.
std::span<const Operand> bases_of(const Instruction& instruction) {
  using enum Opcode;
  const std::span<const Operand> inputs = instruction.in;
  if (instruction.opcode == mad) return inputs.last(1);
  const bool keeps_pointer =
      instruction.is_one_of({mov, cvta, cvt, add, sub, and_, or_, xor_, selp, slct, min, max});
  return keeps_pointer ? inputs : inputs.first(0);
}

class PointerTracer {
 public:
  explicit PointerTracer(Code& code) : code_(code), held_(code.registers.size()) {
    for (const LocalVariable& local : code.locals) held_[local.address.number] = local_pointer;
    for (bool grew = true; std::exchange(grew, false);) {
      for (const Instruction& instruction : code.instructions) {
        for (std::size_t i = 0; i < instruction.out.size(); ++i) {
          Pointers& held = held_[instruction.out[i].number];
          const Pointers before = std::exchange(held, held | of_result(instruction, i));
          grew |= held != before;
        }
      }
    }
  }

  [[nodiscard]] Pointers of(const Operand& operand) const {
    return operand.is_register() ? held_[operand.number] : bit_of(operand.pointer);
  }

 private:
  static Pointers bit_of(std::uint8_t pointer) {
    return pointer == 0 ? 0 : Pointers{1} << (pointer - 1);
  }

  Pointers of_result(const Instruction& instruction, std::size_t index) {
    const bool is_wide = instruction.out[index].width == sizeof(std::uint64_t);
    if (instruction.reads_parameter()) {
      if (!is_wide) return 0;
      const std::uint64_t offset =
          *reinterpret_cast<const std::uint64_t*>(instruction.in[0].constant) +
          instruction.immediate + index * sizeof offset;
      const Pointers bit = bit_of(code_.add_pointer({Pointer::Kind::parameter, offset}));
      return bit != 0 ? bit : unknown_pointer;
    }
    const bool packs_halves = instruction.opcode == Opcode::mov && instruction.in.size() > 1;
    if (!instruction.only_computes() || packs_halves) return is_wide ? unknown_pointer : 0;
    Pointers pointers = 0;
    for (const Operand& base : bases_of(instruction)) pointers |= of(base);
    return pointers;
  }

  Code& code_;
  std::vector<Pointers> held_;  // by register
};

}  // namespace

std::uint8_t Code::add_pointer(const Pointer& pointer) {
  const std::size_t index = std::ranges::find(pointers, pointer) - pointers.begin();
  if (index == max_pointers) return 0;
  if (index == pointers.size()) pointers.push_back(pointer);
  return index + 1;
}

void trace_pointers(Code& code) {
  const PointerTracer tracer(code);
  Pointers private_ones = local_pointer;
  for (std::size_t i = 0; i < code.pointers.size(); ++i) {
    if (code.pointers[i].kind >= Pointer::Kind::shared_variable) private_ones |= Pointers{1} << i;
  }
  for (Instruction& instruction : code.instructions) {
    MemoryEffect& memory = instruction.memory;
    if (!memory.has_address()) continue;
    memory.pointers = tracer.of(instruction.in[memory.address_input]);
    memory.is_private = memory.pointers != 0 && (memory.pointers & ~private_ones) == 0;
  }
}

}  // namespace emulator
