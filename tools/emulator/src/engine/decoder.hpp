// What a function in isa/ uses to turn one PTX statement into an Instruction. It takes the
// modifiers that it understands, binds the operands, and returns the function to execute. If a
// modifier is left over, or it returns null, the instruction is not supported: reaching it at run
// time stops the program with its name.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/instruction.hpp"

namespace emulator {

class FunctionBuilder;

// Thrown while decoding a form that the emulator does not have.
struct UnsupportedForm {};

class Decoder {
 public:
  Decoder(FunctionBuilder& function, const ptx::Statement& statement);

  // "add" for add.rn.f32.
  [[nodiscard]] std::string_view name() const { return name_; }

  [[nodiscard]] Opcode opcode() const { return instruction.opcode; }
  [[nodiscard]] bool has(std::string_view modifier) const;

  // Each of these removes the first such modifier, wherever it stands. Modifiers have no dot.
  bool take(std::string_view modifier);
  std::optional<unsigned> take_one_of(std::initializer_list<std::string_view> modifiers);
  Type take_type();
  [[nodiscard]] bool finished() const { return modifiers_.empty(); }

  [[nodiscard]] std::size_t operand_count() const { return statement_.operands.size(); }
  [[nodiscard]] const ptx::Operand& operand(std::size_t index) const;

  // Append to instruction.in and instruction.out; a vector adds each of its elements. The operand
  // then has the width of `type`, even where PTX names a wider register. Immediates, special
  // registers, the addresses of variables and the sink `_` all work. A .b128 register adds its two
  // halves, the low one first.
  void input(const ptx::Operand& operand, Type type);
  void output(const ptx::Operand& operand, Type type);
  void input(std::size_t index, Type type) { input(operand(index), type); }
  void output(std::size_t index, Type type) { output(operand(index), type); }

  // Appends the base of [base+offset] to instruction.in, and puts the offset in `immediate`.
  void address(std::size_t index);

  [[nodiscard]] FunctionBuilder& function() const { return function_; }
  [[nodiscard]] const ptx::Statement& statement() const { return statement_; }

  Instruction instruction;
  // Synthetic instructions that move operands into place, or out of it.
  std::vector<Instruction> before;
  std::vector<Instruction> after;

 private:
  void append_halves(const ptx::Operand& operand, std::vector<Operand>& operands);
  Operand named_input(const ptx::Operand& operand, Type type);

  FunctionBuilder& function_;
  const ptx::Statement& statement_;
  std::string_view name_;
  std::vector<std::string_view> modifiers_;
};

}  // namespace emulator
