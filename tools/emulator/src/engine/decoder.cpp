#include "engine/decoder.hpp"

#include <algorithm>
#include <utility>

#include "engine/function_builder.hpp"
#include "engine/special_registers.hpp"
#include "engine/warp.hpp"

namespace emulator {
namespace {

using Kind = ptx::Operand::Kind;

template <class To, class From>
void resize(Warp& warp, const Instruction& instruction, Mask lanes) {
  const From* from = warp.read<From>(instruction.in[0]);
  Lanes<To> to;
  for (unsigned lane = 0; lane < warp_size; ++lane) to[lane] = from[lane] + instruction.immediate;
  warp.write(instruction.out[0], to.data(), lanes);
}

// to = from + offset, where the two may differ in width.
Instruction synthetic_move(const Operand& to, const Operand& from, bool is_signed = false,
                           std::uint64_t offset = 0) {
  if (to.width == 0 || from.width == 0) throw UnsupportedForm{};
  using std::uint32_t, std::uint64_t;
  Execute execute = from.width == 8 ? resize<uint32_t, uint64_t> : resize<uint32_t, uint32_t>;
  if (to.width == 8) {
    execute = from.width == 8 ? resize<uint64_t, uint64_t>
              : is_signed     ? resize<std::int64_t, std::int32_t>
                              : resize<uint64_t, uint32_t>;
  }
  return {.execute = execute,
          .out = {to},
          .in = {from},
          .immediate = offset,
          .synthetic = true,
          .opcode = Opcode::mov};
}

}  // namespace

Decoder::Decoder(FunctionBuilder& function, const ptx::Statement& statement)
    : function_(function), statement_(statement) {
  constexpr std::string_view separators = ". \t\r\n";
  for (std::string_view rest = statement.opcode; !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find_first_of(separators));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    if (name_.empty()) {
      name_ = part;
    } else if (!part.empty()) {
      modifiers_.push_back(part);
    }
  }
  instruction.opcode = ptx::opcode_named(name_);
  instruction.saturates = has("sat");
  instruction.is_wide = has("wide");
  bool is_first = true;
  for (const std::string_view modifier : modifiers_) {
    const std::optional<Type> type = ptx::type_named(modifier);
    if (!type) continue;
    if (std::exchange(is_first, false)) instruction.type = *type;
    instruction.source_type = *type;
  }
}

bool Decoder::has(std::string_view modifier) const {
  return std::ranges::count(modifiers_, modifier) != 0;
}

bool Decoder::take(std::string_view modifier) { return take_one_of({modifier}).has_value(); }

std::optional<unsigned> Decoder::take_one_of(std::initializer_list<std::string_view> modifiers) {
  const auto found = std::ranges::find_first_of(modifiers_, modifiers);
  if (found == modifiers_.end()) return std::nullopt;
  const unsigned index = std::ranges::find(modifiers, *found) - modifiers.begin();
  modifiers_.erase(found);
  return index;
}

Type Decoder::take_type() {
  for (const std::string_view modifier : modifiers_) {
    if (const std::optional<Type> type = ptx::type_named(modifier)) {
      take(modifier);
      return *type;
    }
  }
  throw UnsupportedForm{};
}

const ptx::Operand& Decoder::operand(std::size_t index) const {
  if (index >= operand_count()) throw UnsupportedForm{};
  return statement_.operands[index];
}

// A register, a special register or the address of a symbol, at whatever width it has.
Operand Decoder::named_input(const ptx::Operand& operand, Type type) {
  if (const std::optional<Operand> found = function_.find_register(operand.name)) return *found;
  if (std::optional<Instruction> read = special_register_read(operand.name)) {
    read->out = {function_.new_register(width_of(type))};
    before.push_back(*read);
    return read->out[0];
  }
  return function_.symbol(operand.name).address;
}

void Decoder::append_halves(const ptx::Operand& operand, std::vector<Operand>& operands) {
  for (unsigned half = 0; half < 2; ++half) {
    const std::optional<Operand> found = operand.name == "_"
                                             ? function_.new_register(8)
                                             : function_.find_register(operand.name, half);
    if (!found) throw UnsupportedForm{};
    operands.push_back(*found);
  }
}

void Decoder::input(const ptx::Operand& operand, Type type) {
  if (type == Type::b128) return append_halves(operand, instruction.in);
  const std::uint8_t width = width_of(type);
  if (operand.kind == Kind::vector) {
    for (const ptx::Operand& element : operand.parts) input(element, type);
    return;
  }
  if (!operand.parts.empty() || operand.kind == Kind::list) throw UnsupportedForm{};
  if (operand.kind != Kind::name) {
    instruction.in.push_back(function_.constant(immediate_bits(operand, type), width));
    return;
  }
  Operand source = named_input(operand, type);
  if (source.constant != nullptr) {
    const std::uint64_t address = *reinterpret_cast<const std::uint64_t*>(source.constant);
    source.constant = function_.constant(address + operand.value, width).constant;
    source.width = width;
  } else if (source.width != width || operand.value != 0) {
    before.push_back(synthetic_move(function_.new_register(width), source, false, operand.value));
    source = before.back().out[0];
  }
  source.negated = operand.negated;
  instruction.in.push_back(source);
}

void Decoder::output(const ptx::Operand& operand, Type type) {
  if (type == Type::b128) return append_halves(operand, instruction.out);
  const std::uint8_t width = width_of(type);
  if (operand.kind == Kind::vector) {
    for (const ptx::Operand& element : operand.parts) output(element, type);
    return;
  }
  if (operand.kind != Kind::name) throw UnsupportedForm{};
  const std::optional<Operand> target =
      operand.name == "_" ? function_.new_register(width) : function_.find_register(operand.name);
  if (!target) throw UnsupportedForm{};
  if (target->width == width) {
    instruction.out.push_back(*target);
    return;
  }
  instruction.out.push_back(function_.new_register(width));
  after.push_back(synthetic_move(*target, instruction.out.back(), ptx::is_signed(type)));
}

void Decoder::address(std::size_t index) {
  if (operand(index).kind != Kind::address) throw UnsupportedForm{};
  const ptx::Operand& base = operand(index).parts[0];
  instruction.immediate = base.value;
  const bool is_named = base.kind == Kind::name;
  instruction.in.push_back(is_named ? named_input(base, Type::u64) : function_.constant(0, 8));
  if (instruction.in.back().width == 0) throw UnsupportedForm{};
  // A variable's name says which space it is in, even if the instruction does not.
  const bool is_symbol = is_named && !function_.find_register(base.name);
  if (is_symbol && instruction.memory.space != Space::param) {
    instruction.memory.space = function_.symbol(base.name).space;
  }
}

}  // namespace emulator
