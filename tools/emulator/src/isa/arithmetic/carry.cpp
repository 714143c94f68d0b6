// Extended-precision integer arithmetic: add.cc, addc, sub.cc, subc, mad.cc and madc.
#include "isa/arithmetic/families.hpp"

namespace emulator::isa {
namespace {

// Each thread's carry flag, as an attachment of its warp.
struct CarryFlags {
  Mask set = 0;
};

struct CarryStep {
  enum class Kind : u8 { add, subtract, low_product, high_product };
  Kind kind;
  bool reads_carry;
  bool writes_carry;
};

// The hardware subtracts by adding the complement and 1, so after a subtraction the flag is set if
// there was no borrow. That shows only in a chain that mixes additions and subtractions.
template <class T>
void execute_step(Warp& warp, const Instruction& instruction, Mask lanes) {
  using Bits = std::make_unsigned_t<T>;
  using enum CarryStep::Kind;
  const auto step = settings_of<CarryStep>(instruction);
  Mask& flags = warp.attachments.get<CarryFlags>().set;
  for (const unsigned lane : EachLane{lanes}) {
    const auto input = [&](unsigned index) { return warp.read<Bits>(instruction.in[index])[lane]; };
    Bits a = input(0);
    Bits b = input(1);
    if (step.kind == subtract) b = ~b;
    if (step.kind == low_product || step.kind == high_product) {
      a = step.kind == low_product ? a * b : multiply_high<T>(a, b);
      b = input(2);
    }
    const bool carry = step.reads_carry ? has_lane(flags, lane) : step.kind == subtract;
    const Wide<Bits> sum = Wide<Bits>{a} + b + carry;
    warp.lanes_of<Bits>(instruction.out[0])[lane] = static_cast<Bits>(sum);
    if (step.writes_carry) {
      flags = (flags & ~lane_bit(lane)) | static_cast<Mask>(sum >> bits_in<T>) << lane;
    }
  }
}

}  // namespace

Execute decode_carry(Decoder& decoder) {
  using enum CarryStep::Kind;
  const std::string_view name = decoder.name().substr(0, 3);
  if (name != "add" && name != "sub" && name != "mad") return nullptr;
  CarryStep step{.kind = name == "add" ? add : subtract,
                 .reads_carry = decoder.name().ends_with('c'),
                 .writes_carry = decoder.take("cc")};
  const Type type = decoder.take_type();
  if (name == "mad") {
    step.kind = require_one_of(decoder, {"lo", "hi"}) == 0 ? low_product : high_product;
    bind_operands(decoder, type, {type, type, type});
  } else {
    bind_operands(decoder, type, {type, type});
  }
  set_settings(decoder, step);
  decoder.instruction.dependence = Dependence::others;  // on the flag, which is not an operand
  return for_type(Types<u32, u64, s32, s64>{}, type, []<class T>() { return execute_step<T>; });
}

}  // namespace emulator::isa
