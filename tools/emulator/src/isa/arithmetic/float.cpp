// Floating-point arithmetic. The approximate instructions give the host's more accurate results,
// which are within the manual's bounds but need not be a GPU's bits.
#include "isa/arithmetic/float_modes.hpp"

namespace emulator::isa {
namespace {

// Each operation is a class, whose `of` gives its meaning for float and double.
// clang-format off
struct Add { template <class T> static T of(T a, T b) { return a + b; } };
struct Subtract { template <class T> static T of(T a, T b) { return a - b; } };
struct Multiply { template <class T> static T of(T a, T b) { return a * b; } };
struct Divide { template <class T> static T of(T a, T b) { return a / b; } };
struct Negate { template <class T> static T of(T a) { return -a; } };
struct Absolute { template <class T> static T of(T a) { return std::abs(a); } };
struct Reciprocal { template <class T> static T of(T a) { return 1 / a; } };
struct SquareRoot { template <class T> static T of(T a) { return std::sqrt(a); } };
struct ReciprocalRoot { template <class T> static T of(T a) { return 1 / std::sqrt(a); } };
struct Exp2 { template <class T> static T of(T a) { return std::exp2(a); } };
struct Log2 { template <class T> static T of(T a) { return std::log2(a); } };
struct Sine { template <class T> static T of(T a) { return std::sin(a); } };
struct Cosine { template <class T> static T of(T a) { return std::cos(a); } };
struct Tanh { template <class T> static T of(T a) { return std::tanh(a); } };
// clang-format on

template <bool negates_product, bool negates_term>
struct Fused {
  template <class T>
  static T of(T a, T b, T c) {
    return std::fma(negates_product ? -a : a, b, negates_term ? -c : c);
  }
};
using MultiplyAdd = Fused<false, false>;

// These ignore a NaN if the other operand is a number, and take -0 to be less than +0.
struct Minimum {
  template <class T>
  static T of(T a, T b) {
    return (a < b) | std::isnan(b) | ((a == b) & (std::copysign(T{1}, a) < 0)) ? a : b;
  }
};

struct Maximum {
  template <class T>
  static T of(T a, T b) {
    return -Minimum::of(-a, -b);
  }
};

// The modifiers that only min and max have.
struct Choice {
  FloatModes modes;
  bool passes_nan_on;   // .NaN
  bool combines_signs;  // .xorsign.abs: it compares sizes, and gives the sign of the product
};

template <class Operation, class T>
T choose(Choice choice, T a, T b) {
  if constexpr (FloatPair<T>) {
    return pair_of(choose<Operation>(choice, element(a, 0), element(b, 0)),
                   choose<Operation>(choice, element(a, 1), element(b, 1)));
  } else if constexpr (ShortFloat<T>) {
    const FloatModes modes = choice.modes;
    return modes.narrow<T>(choose<Operation>(choice, modes.widen(a), modes.widen(b)));
  } else {
    a = choice.modes.flush(a);
    b = choice.modes.flush(b);
    if (choice.passes_nan_on && std::isunordered(a, b)) return with_gpu_nan(a + b);
    if (!choice.combines_signs) return with_gpu_nan(Operation::of(a, b));
    const float size = Operation::of(std::abs(a), std::abs(b));
    return with_gpu_nan(std::signbit(a) != std::signbit(b) ? -size : size);
  }
}

// div.approx multiplies by the reciprocal, which is flushed to zero for a huge divisor.
struct ApproximateDivide {
  template <class T>
  static T of(T a, T b) {
    return std::abs(b) > 0x1p126F ? a * std::copysign(T{0}, b) : a / b;
  }
};

// Twice the result, for the operations that can round a subnormal up to a normal number.
float twice(Multiply, float a, float b) { return 2 * a * b; }
float twice(Divide, float a, float b) { return 2 * a / b; }
float twice(MultiplyAdd, float a, float b, float c) { return std::fma(2 * a, b, 2 * c); }

// An operation on 16-bit floats, in double precision. That has so many more digits that rounding
// twice changes nothing, unless a product of bfloats lies on a tie and a far smaller term decides.
template <class Operation, class... Inputs>
double in_double(Operation, Inputs... inputs) {
  return Operation::of(inputs...);
}

template <bool negates_product, bool negates_term>
double in_double(Fused<negates_product, negates_term>, double a, double b, double c) {
  const double product = negates_product ? -a * b : a * b;  // which is exact
  const double term = negates_term ? -c : c;
  const double sum = product + term;
  const double part_of_term = sum - product;
  return round_to_odd(sum, (product - (sum - part_of_term)) + (term - part_of_term));
}

// An operation's forms for each type, where `Inputs` repeats T once for each operand.
template <class Operation, class T, class Signature = decltype(&Operation::template of<T>)>
struct Forms;

template <class Operation, class T, class... Inputs>
struct Forms<Operation, T, T (*)(Inputs...)> {
  static T plain(Inputs... inputs) { return with_gpu_nan(Operation::of(inputs...), inputs...); }

  // A GPU flushes a result that is subnormal when rounded to full precision, even if rounding it to
  // a subnormal's precision makes it normal. Twice the result is rounded to full precision.
  static T with_modes(FloatModes modes, Inputs... inputs) {
    T result = plain(modes.flush(inputs)...);
    if constexpr (std::is_same_v<T, float> && requires { twice(Operation{}, inputs...); }) {
      const T doubled = twice(Operation{}, modes.flush(inputs)...);
      constexpr T smallest = std::numeric_limits<T>::min();
      result = modes.flush_if((std::abs(result) == smallest) & (std::abs(doubled) < 2 * smallest),
                              result);
    }
    return modes.clamp(modes.flush(result));
  }

  // For a 16-bit float, or a pair of them.
  template <class Short>
  static Short on_short(FloatModes modes, std::conditional_t<true, Short, Inputs>... inputs) {
    if constexpr (FloatPair<Short>) {
      using Element = decltype(element(Short{}, 0));
      return pair_of(on_short<Element>(modes, element(inputs, 0)...),
                     on_short<Element>(modes, element(inputs, 1)...));
    } else {
      return modes.narrow<Short>(in_double(Operation{}, double{modes.widen(inputs)}...));
    }
  }
};

// rcp.approx.ftz.f64 and rsqrt.approx.ftz.f64 read and write only the upper 32 bits.
template <class Operation>
double on_upper_word(double a) {
  constexpr u64 upper = ~u64{0} << 32;
  constexpr FloatModes modes{.flushes = true};
  const auto truncate = [](double x) {
    return std::bit_cast<double>(std::bit_cast<u64>(x) & upper);
  };
  const double result = modes.flush(Operation::of(modes.flush(truncate(a))));
  return truncate(std::isnan(result) ? std::bit_cast<double>(~u64{0} >> 1) : result);
}

template <class T>
T copy_sign(T from, T to) {
  return std::copysign(to, from);
}

FloatModes take_modes(Decoder& d) {
  const FloatModes modes = FloatModes::take(d);
  set_settings(d, modes);
  return modes;
}

template <class T, class... Others>
constexpr bool is_one_of = (std::is_same_v<T, Others> || ...);

template <class Operation>
Execute decode_short(Decoder& d, Type type) {
  // Of the operations, only these exist for 16-bit floats.
  if constexpr (is_one_of<Operation, Add, Subtract, Multiply, MultiplyAdd, Negate, Absolute,
                          Minimum, Maximum, Exp2, Tanh>) {
    return for_type(ShortFloatsAndPairs{}, type, [&]<class Short>() {
      return scalar<Forms<Operation, double>::template on_short<Short>>(d);
    });
  }
  return nullptr;
}

// The operations that the host has vector instructions for.
template <class Operation>
Execute decode_basic(Decoder& d, Type type) {
  const FloatModes modes = take_modes(d);
  if (type != Type::f32 && type != Type::f64) return decode_short<Operation>(d, type);
  return for_type(Floats{}, type, [&]<class T>() {
    if (modes.are_default()) return vectorized<Forms<Operation, T>::plain>(d);
    return vectorized_with_rounding<Forms<Operation, T>::with_modes>(d);
  });
}

template <class Operation>
Execute decode_exact(Decoder& d) {
  d.instruction.may_fuse = d.instruction.is_one_of({Opcode::add, Opcode::sub, Opcode::mul}) &&
                           std::ranges::none_of(std::array{"rn", "rz", "rm", "rp"},
                                                [&](auto mode) { return d.has(mode); });
  return decode_basic<Operation>(d, d.take_type());
}

// min and max.
template <class Operation>
Execute decode_choice(Decoder& d) {
  const bool passes_nan_on = d.take("NaN");
  const bool combines_signs = d.take("xorsign") && d.take("abs");
  if (!passes_nan_on && !combines_signs) return decode_exact<Operation>(d);
  set_settings(d, Choice{FloatModes::take(d), passes_nan_on, combines_signs});
  return for_type(Types<float, Half, Half2, Bfloat, Bfloat2>{}, d.take_type(),
                  [&]<class T>() { return scalar<choose<Operation, T>>(d); });
}

// rcp, sqrt and rsqrt.
template <class Operation>
Execute decode_root_or_reciprocal(Decoder& d) {
  const Type type = d.take_type();
  if (d.take("approx") && type == Type::f64 && d.take("ftz")) {
    return scalar<on_upper_word<Operation>>(d);
  }
  return decode_basic<Operation>(d, type);
}

template <class Operation>
Execute decode_transcendental(Decoder& d) {
  require_one_of(d, {"approx"});
  take_modes(d);
  const Type type = d.take_type();
  if (type == Type::f32) return scalar<Forms<Operation, float>::with_modes>(d);
  return decode_short<Operation>(d, type);
}

Execute decode_div(Decoder& d) {
  if (d.take("approx")) {
    require_one_of(d, {"f32"});
    take_modes(d);
    return vectorized<Forms<ApproximateDivide, float>::with_modes>(d);
  }
  d.take("full");
  return decode_exact<Divide>(d);
}

Execute decode_copysign(Decoder& d) {
  return for_type(Floats{}, d.take_type(), [&]<class T>() { return vectorized<copy_sign<T>>(d); });
}

constexpr Family families[] = {{Opcode::add, decode_exact<Add>},
                               {Opcode::sub, decode_exact<Subtract>},
                               {Opcode::mul, decode_exact<Multiply>},
                               {Opcode::fma, decode_exact<MultiplyAdd>},
                               {Opcode::mad, decode_exact<MultiplyAdd>},
                               {Opcode::div, decode_div},
                               {Opcode::neg, decode_exact<Negate>},
                               {Opcode::abs, decode_exact<Absolute>},
                               {Opcode::min, decode_choice<Minimum>},
                               {Opcode::max, decode_choice<Maximum>},
                               {Opcode::copysign, decode_copysign},
                               {Opcode::rcp, decode_root_or_reciprocal<Reciprocal>},
                               {Opcode::sqrt, decode_root_or_reciprocal<SquareRoot>},
                               {Opcode::rsqrt, decode_root_or_reciprocal<ReciprocalRoot>},
                               {Opcode::ex2, decode_transcendental<Exp2>},
                               {Opcode::lg2, decode_transcendental<Log2>},
                               {Opcode::sin, decode_transcendental<Sine>},
                               {Opcode::cos, decode_transcendental<Cosine>},
                               {Opcode::tanh, decode_transcendental<Tanh>}};

}  // namespace

Execute fused(Type type, FloatModes modes, bool negates_product, bool negates_term) {
  const auto of = [&]<class Operation>(Operation) -> Execute {
    const Execute on_short = for_type(ShortFloatsAndPairs{}, type, []<class Short>() -> Execute {
      return Lanewise<Forms<Operation, double>::template on_short<Short>>::scalar;
    });
    if (on_short != nullptr) return on_short;
    return for_type(Floats{}, type, [&]<class T>() -> Execute {
      if (modes.are_default()) return Lanewise<Forms<Operation, T>::plain>::vectorized;
      return Lanewise<Forms<Operation, T>::with_modes>::vectorized;
    });
  };
  if (negates_product) return negates_term ? of(Fused<true, true>{}) : of(Fused<true, false>{});
  return negates_term ? of(Fused<false, true>{}) : of(MultiplyAdd{});
}

Execute decode_float(Decoder& decoder) { return decode_by_name(decoder, families); }

}  // namespace emulator::isa
