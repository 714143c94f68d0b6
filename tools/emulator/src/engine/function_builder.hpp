// Decodes the body of one function, and resolves the names in it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string_view>

#include "engine/code.hpp"
#include "engine/program.hpp"

namespace emulator {

// The bits of a number in PTX text, as a value of `type`.
std::uint64_t immediate_bits(const ptx::Operand& number, Type type);

// The width that an operand of this type has; see Operand.
inline std::uint8_t width_of(Type type) {
  return type == Type::pred ? 0 : ptx::size_of(type) >= 8 ? 8 : 4;
}

// A lookup is made from the scope of the statement that is being decoded. One that finds nothing,
// and has no way to say so, throws UnsupportedForm.
class FunctionBuilder {
 public:
  explicit FunctionBuilder(const Function& function);
  std::unique_ptr<const Code> build();

  // A .b128 register is kept as two of 8 bytes, and `half` chooses one.
  std::optional<Operand> find_register(std::string_view name, unsigned half = 0);
  Operand new_register(std::uint8_t width, std::string_view name = {});
  Operand constant(std::uint64_t bits, std::uint8_t width);

  struct Symbol {
    Operand address;  // 8 bytes wide
    Space space;
  };
  Symbol symbol(std::string_view name);  // a variable, a parameter or a function
  std::size_t local_index(std::string_view name);
  const ptx::Label& label(std::string_view name);

  [[nodiscard]] const Function& function() const { return function_; }
  [[nodiscard]] Program& program() const { return function_.module->program; }
  [[nodiscard]] Code& code() const { return *code_; }

 private:
  using ScopedName = std::pair<std::uint32_t, std::string_view>;

  template <class Value>
  const Value* find_in_scope(const std::map<ScopedName, const Value*>& names,
                             std::string_view name);
  std::optional<Symbol> parameter(std::string_view name);
  Operand address_of(const Pointer& variable);
  Symbol shared_symbol(const ptx::Variable& declaration);
  void decode(const ptx::Statement& statement);
  void append(Instruction instruction, const ptx::Statement& statement);

  const Function& function_;
  ptx::Body body_;
  std::unique_ptr<Code> code_ = std::make_unique<Code>();
  std::uint32_t scope_ = 0;
  std::map<ScopedName, const ptx::Variable*> variables_;
  std::map<ScopedName, const ptx::Label*> labels_;
  std::map<std::pair<ScopedName, unsigned>, Operand> registers_;
};

}  // namespace emulator
