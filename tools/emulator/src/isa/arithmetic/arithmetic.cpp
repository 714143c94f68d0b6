#include "isa/arithmetic/families.hpp"
#include "isa/isa.hpp"

namespace emulator::isa {

Execute decode_arithmetic(Decoder& decoder) {
  for (const auto decode : {decode_bits, decode_compare, decode_convert, decode_video}) {
    if (const Execute execute = decode(decoder)) return execute;
  }
  // The rest share names such as add, and differ in their modifiers.
  if (ptx::is_float(decoder.instruction.type)) return decode_float(decoder);
  if (decoder.has("cc") ||
      decoder.instruction.is_one_of({Opcode::addc, Opcode::subc, Opcode::madc})) {
    return decode_carry(decoder);
  }
  return decode_integer(decoder);
}

}  // namespace emulator::isa
