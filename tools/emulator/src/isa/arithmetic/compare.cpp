// Comparison and selection: setp, set, selp, slct and testp.
#include "isa/arithmetic/float_modes.hpp"

namespace emulator::isa {
namespace {

// The usual setp has a function for each comparison, which is one instruction on the host.
template <class T, unsigned comparison>
bool compare(T a, T b) {
  if constexpr (comparison == less) return a < b;
  if constexpr (comparison == (less | equal)) return a <= b;
  if constexpr (comparison == greater) return a > b;
  if constexpr (comparison == (greater | equal)) return a >= b;
  if constexpr (comparison == equal) return a == b;
  return a != b;
}

template <class T>
Execute simple_setp(Decoder& d, unsigned comparison) {
  constexpr unsigned differs = less | greater | (std::is_integral_v<T> ? 0 : unordered);
  Execute execute = nullptr;
  [&]<unsigned... known>(std::integer_sequence<unsigned, known...>) {
    ((comparison == known ? void(execute = vectorized<compare<T, known>>(d)) : void()), ...);
  }(std::integer_sequence<unsigned, less, less | equal, greater, greater | equal, equal,
                          differs>{});
  return execute;
}

// Every other form of setp and set.
struct Comparison {
  enum class Logic : u8 { and_, or_, xor_, none };  // with a third operand, a predicate
  u8 outcomes;
  Logic logic;
  bool flushes;
  u32 truth;  // what set writes for true
};

template <class T>
auto comparable(FloatModes modes, T value, unsigned part) {
  if constexpr (FloatPair<T>) {
    return modes.widen(element(value, part));
  } else if constexpr (ShortFloat<T>) {
    return modes.widen(value);
  } else if constexpr (std::is_same_v<T, float>) {
    return modes.flush(value);
  } else {
    return value;
  }
}

// The lanes where the comparison holds, for one element of the operands.
template <class T>
[[gnu::flatten, gnu::noinline]] Mask compare_lanes(const Warp& warp, const Instruction& instruction,
                                                   unsigned part) {
  const auto comparison = settings_of<Comparison>(instruction);
  const FloatModes modes{.flushes = comparison.flushes};
  const Source<T> a(warp, instruction, 0);
  const Source<T> b(warp, instruction, 1);
  return lanes_where([&](unsigned lane) {
    return holds(comparison.outcomes, comparable(modes, a[lane], part),
                 comparable(modes, b[lane], part));
  });
}

Mask apply_logic(const Warp& warp, const Instruction& instruction, Mask found) {
  using enum Comparison::Logic;
  const Comparison::Logic logic = settings_of<Comparison>(instruction).logic;
  if (logic == none) return found;
  const Mask other = warp.predicate(instruction.in[2]);
  if (logic == and_) return found & other;
  return logic == or_ ? found | other : found ^ other;
}

// In setp p|q, q is for the opposite comparison, or for the second elements of pairs.
template <class T>
void execute_setp(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Mask first = compare_lanes<T>(warp, instruction, 0);
  const Mask p = apply_logic(warp, instruction, first);
  if (instruction.out.size() == 2) {
    const Mask second = FloatPair<T> ? compare_lanes<T>(warp, instruction, 1) : ~first;
    warp.set_predicate(instruction.out[1], apply_logic(warp, instruction, second), lanes);
  }
  warp.set_predicate(instruction.out[0], p, lanes);
}

template <class T>
void execute_set(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Mask low = apply_logic(warp, instruction, compare_lanes<T>(warp, instruction, 0));
  const Mask high =
      FloatPair<T> ? apply_logic(warp, instruction, compare_lanes<T>(warp, instruction, 1)) : low;
  const u32 truth = settings_of<Comparison>(instruction).truth;
  for (const unsigned lane : EachLane{lanes}) {
    const u32 halves = (has_lane(low, lane) ? 0xffff : 0) | (has_lane(high, lane) ? 0xffff0000 : 0);
    warp.lanes_of<u32>(instruction.out[0])[lane] = truth & halves;
  }
}

using Comparable = Types<u16, u32, u64, s16, s32, s64, Half, Half2, Bfloat, Bfloat2, float, double>;

Comparison take_comparison_settings(Decoder& d) {
  return {.outcomes = take_comparison(d),
          .logic = static_cast<Comparison::Logic>(d.take_one_of({"and", "or", "xor"}).value_or(3)),
          .flushes = d.take("ftz")};
}

void bind_comparison(Decoder& d, const Comparison& comparison, Type type) {
  set_settings(d, comparison);
  d.input(1, type);
  d.input(2, type);
  if (comparison.logic != Comparison::Logic::none) d.input(3, Type::pred);
}

Execute decode_setp(Decoder& d) {
  const Comparison comparison = take_comparison_settings(d);
  const Type type = d.take_type();
  const bool has_pair = d.operand(0).kind == ptx::Operand::Kind::pair;
  if (!has_pair && !comparison.flushes && comparison.logic == Comparison::Logic::none) {
    const Execute simple =
        for_type(Types<u16, u32, u64, s16, s32, s64, float, double>{}, type,
                 [&]<class T>() { return simple_setp<T>(d, comparison.outcomes); });
    if (simple) return simple;
  }
  if (has_pair) {
    for (const ptx::Operand& part : d.operand(0).parts) d.output(part, Type::pred);
  } else {
    d.output(0, Type::pred);
  }
  bind_comparison(d, comparison, type);
  return for_type(Comparable{}, type, []<class T>() { return execute_setp<T>; });
}

Execute decode_set(Decoder& d) {
  Comparison comparison = take_comparison_settings(d);
  const Type result = d.take_type();
  const Type type = d.take_type();
  comparison.truth = ~u32{0};
  if (result == Type::f32) comparison.truth = std::bit_cast<u32>(1.0F);
  if (result == Type::f16 || result == Type::f16x2) comparison.truth = half_format.round(1);
  if (result == Type::bf16 || result == Type::bf16x2) comparison.truth = bfloat_format.round(1);
  if (result == Type::f16x2 || result == Type::bf16x2) comparison.truth *= 0x10001;
  d.output(0, result);
  bind_comparison(d, comparison, type);
  return for_type(Comparable{}, type, []<class T>() { return execute_set<T>; });
}

template <class T>
T select(T a, T b, bool first) {
  return first ? a : b;
}

Execute decode_selp(Decoder& d) {
  const Type type = d.take_type();
  bind_operands(d, type, {type, type, Type::pred});
  if (ptx::size_of(type) == 8) return Lanewise<select<u64>>::vectorized;
  return Lanewise<select<u32>>::vectorized;
}

template <class T, class Selector>
T select_by_sign(FloatModes modes, T a, T b, Selector selector) {
  return comparable(modes, selector, 0) >= 0 ? a : b;
}

Execute decode_slct(Decoder& d) {
  set_settings(d, FloatModes::take(d));
  const Type type = d.take_type();
  const Type selector = d.take_type();
  bind_operands(d, type, {type, type, selector});
  return for_type(Types<s32, float>{}, selector, [&]<class Selector>() {
    return ptx::size_of(type) == 8 ? Lanewise<select_by_sign<u64, Selector>>::scalar
                                   : Lanewise<select_by_sign<u32, Selector>>::scalar;
  });
}

struct Classes {
  enum : u8 { normal = 1, subnormal = 2, infinite = 4, nan = 8 };  // PTX counts zero as normal
  u8 accepted;
};

template <class T>
bool is_in_class(Classes classes, T a) {
  unsigned found = Classes::normal;
  if (a != 0 && std::abs(a) < std::numeric_limits<T>::min()) found = Classes::subnormal;
  if (std::isinf(a)) found = Classes::infinite;
  if (std::isnan(a)) found = Classes::nan;
  return (classes.accepted & found) != 0;
}

Execute decode_testp(Decoder& d) {
  constexpr u8 finite = Classes::normal | Classes::subnormal;
  constexpr Classes tests[] = {{finite},       {Classes::infinite}, {finite | Classes::infinite},
                               {Classes::nan}, {Classes::normal},   {Classes::subnormal}};
  set_settings(d, tests[require_one_of(
                      d, {"finite", "infinite", "number", "notanumber", "normal", "subnormal"})]);
  return for_type(Floats{}, d.take_type(),
                  [&]<class T>() { return vectorized<is_in_class<T>>(d); });
}

constexpr Family families[] = {{Opcode::setp, decode_setp},
                               {Opcode::set, decode_set},
                               {Opcode::selp, decode_selp},
                               {Opcode::slct, decode_slct},
                               {Opcode::testp, decode_testp}};

}  // namespace

u8 take_comparison(Decoder& decoder) {
  // The position of each name is its set of outcomes.
  const std::optional<unsigned> outcomes =
      decoder.take_one_of({"", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ",
                           "leu", "gtu", "neu", "geu"});
  return outcomes ? *outcomes : require_one_of(decoder, {"", "lo", "", "ls", "hi", "", "hs"});
}

Execute decode_compare(Decoder& decoder) { return decode_by_name(decoder, families); }

}  // namespace emulator::isa
