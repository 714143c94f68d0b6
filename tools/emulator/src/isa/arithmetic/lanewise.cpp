#include "isa/arithmetic/lanewise.hpp"

namespace emulator::isa {

Type unsigned_type(Type type) {
  if (type == Type::pred || type == Type::b128) return type;
  switch (ptx::size_of(type)) {
    case 1:
      return Type::u8;
    case 2:
      return Type::u16;
    case 4:
      return Type::u32;
    default:
      return Type::u64;
  }
}

void bind_operands(Decoder& decoder, Type result,
                   std::initializer_list<std::optional<Type>> inputs) {
  std::size_t index = 0;
  decoder.output(index++, result);
  for (const std::optional<Type>& type : inputs) {
    if (type) decoder.input(index++, *type);
  }
  if (index != decoder.operand_count()) throw UnsupportedForm{};
}

void write_lanes(const Warp& warp, const Operand& out, const void* values, Mask lanes) {
  if (out.width == 8) {
    warp.write(out, static_cast<const u64*>(values), lanes);
  } else {
    warp.write(out, static_cast<const u32*>(values), lanes);
  }
}

}  // namespace emulator::isa
