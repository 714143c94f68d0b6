#include "record/element_types.hpp"

#include <set>

#include "engine/program.hpp"
#include "support/names.hpp"

namespace emulator::record {
namespace {

constexpr std::size_t max_accesses_followed = 200;

// Null unless it is one of these.
const DataType* plain_type(std::string_view name) {
  using enum DataType::Kind;
  static const auto& types = *new std::vector<DataType>{
      {floating, "float", 4},       {floating, "double", 8},
      {floating, "__half", 2},      {bfloat, "__nv_bfloat16", 2},
      {signed_integer, "char", 1},  {unsigned_integer, "unsigned char", 1},
      {signed_integer, "short", 2}, {unsigned_integer, "unsigned short", 2},
      {signed_integer, "int", 4},   {unsigned_integer, "unsigned int", 4},
      {signed_integer, "long", 8},  {unsigned_integer, "unsigned long", 8}};
  const auto found = std::ranges::find(types, name, &DataType::name);
  return found != types.end() ? &*found : nullptr;
}

const DataType* float_type(Type type) {
  if (type == Type::f32 || type == Type::f64)
    return plain_type(type == Type::f32 ? "float" : "double");
  if (type == Type::f16 || type == Type::f16x2) return plain_type("__half");
  return type == Type::bf16 || type == Type::bf16x2 ? plain_type("__nv_bfloat16") : nullptr;
}

// A vector such as float4 counts as its elements.
const DataType* type_in_signature(const Code& code, const Instruction& access) {
  const Function& kernel = *code.function;
  const std::vector<std::string> types = parameter_types(kernel.syntax.name);
  if (types.size() != kernel.parameters.size()) return nullptr;
  for (std::size_t i = 0; i < std::min<std::size_t>(code.pointers.size(), max_pointers); ++i) {
    if ((access.memory.pointers >> i & 1) == 0 || code.pointers[i].kind != Pointer::Kind::parameter)
      continue;
    const auto parameter =
        std::ranges::find(kernel.parameters, code.pointers[i].value, &Function::Parameter::offset);
    if (parameter == kernel.parameters.end()) continue;
    std::string_view type = types[parameter - kernel.parameters.begin()];
    if (!type.ends_with('*')) continue;
    for (const std::string_view ending : {"*", " volatile", " const", " long", "2", "3", "4"}) {
      if (type.ends_with(ending) && type != "unsigned long") type.remove_suffix(ending.size());
    }
    if (const DataType* found = plain_type(type)) return found;
  }
  return nullptr;
}

// Follows an access's values through copies, to an array or an instruction that has a type.
class TypeSearch {
 public:
  explicit TypeSearch(const Code& code) : code_(code) {}

  const DataType* from(const Instruction& first) {
    add(first);
    for (std::size_t i = 0; i < pending_.size() && i < max_accesses_followed; ++i) {
      const Instruction& next = *pending_[i];
      if (const DataType* found = visit(next)) return found;
    }
    return nullptr;
  }

 private:
  void add(const Instruction& instruction) {
    if (seen_.insert(&instruction).second) pending_.push_back(&instruction);
  }

  static bool is_access(const Instruction& instruction) {
    return instruction.memory.has_address() && !instruction.reads_parameter();
  }

  const DataType* visit(const Instruction& copy) {
    if (const DataType* own = float_type(copy.type)) return own;
    if (is_access(copy)) {
      if (const DataType* declared = type_in_signature(code_, copy)) return declared;
      const Pointers pointers = copy.memory.pointers;
      for (const Instruction& other : code_.instructions) {
        if (is_access(other) && other.memory.pointers == pointers && pointers < local_pointer)
          add(other);
      }
    }
    const DataType* found = nullptr;
    for (const Operand& value : copy.out) {
      for (const std::uint32_t index : code_.registers[value.number].readers) {
        const Instruction& reader = code_.instructions[index];
        if (!is_access(reader) || !reader.in[0].is_same_as(value))
          meet(reader, reader.source_type, found);
      }
    }
    for (const Operand& value : std::span(copy.in).subspan(is_access(copy) ? 1 : 0)) {
      if (!value.is_register()) continue;
      for (const std::uint32_t index : code_.registers[value.number].writers)
        meet(code_.instructions[index], code_.instructions[index].type, found);
    }
    return found;
  }

  void meet(const Instruction& other, Type type, const DataType*& found) {
    if (is_access(other) || other.opcode == Opcode::mov) return add(other);
    if (found == nullptr) found = float_type(type);
  }

  const Code& code_;
  std::vector<const Instruction*> pending_;
  std::set<const Instruction*> seen_;
};

}  // namespace

const DataType& infer_element_type(const Code& code, const Instruction& access) {
  const unsigned bytes = ptx::size_of(access.type);
  const DataType* found = TypeSearch(code).from(access);
  if (found != nullptr && (found->bytes <= bytes || !access.is_plain(access.memory.kind)))
    return *found;
  // PTX seldom says whether an integer is signed, and a small negative number is the likelier.
  return *plain_type(bytes == 8   ? "long"
                     : bytes == 2 ? "unsigned short"
                     : bytes == 1 ? "unsigned char"
                                  : "int");
}

}  // namespace emulator::record
