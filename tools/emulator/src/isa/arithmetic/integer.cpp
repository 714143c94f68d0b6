// Integer arithmetic. What wraps around is computed in unsigned types, whatever its sign in PTX.
#include "engine/block.hpp"
#include "isa/arithmetic/families.hpp"

namespace emulator::isa {
namespace {

template <class T>
T add(T a, T b) {
  return a + b;
}

template <class T>
T subtract(T a, T b) {
  return a - b;
}

template <class T>
T negate(T a) {
  return -static_cast<std::make_unsigned_t<T>>(a);
}

template <class T>
T absolute(T a) {
  return a < 0 ? negate(a) : a;
}

template <class T>
T minimum(T a, T b) {
  return a < b ? a : b;
}

template <class T>
T maximum(T a, T b) {
  return a > b ? a : b;
}

// With .relu, a negative result becomes 0.
template <auto function, class T>
T rectified(T a, T b) {
  return maximum<T>(function(a, b), 0);
}

// For .s16x2 and .u16x2.
template <auto function>
u32 on_pairs(u32 a, u32 b) {
  return static_cast<u16>(function(a, b)) | static_cast<u32>(function(a >> 16, b >> 16)) << 16;
}

s32 add_saturated(s32 a, s32 b) { return saturate(s64{a} + b, 32, true); }
s32 subtract_saturated(s32 a, s32 b) { return saturate(s64{a} - b, 32, true); }

template <class T>
T multiply_low(T a, T b) {
  return Stored<T>{a} * b;
}

// Multiplies the low 24 bits of each, and gives 32 bits of the product's 48.
template <class T, unsigned shift>
T multiply_24(T a, T b) {
  constexpr bool is_signed = std::is_signed_v<T>;
  return packed_field(a, 0, 24, is_signed) * packed_field(b, 0, 24, is_signed) >> shift;
}

template <auto multiply, class T, class Product = decltype(multiply(T{}, T{}))>
Product multiply_add(T a, T b, Product c) {
  return add<std::make_unsigned_t<Product>>(multiply(a, b), c);
}

template <auto multiply>
s32 multiply_add_saturated(s32 a, s32 b, s32 c) {
  return add_saturated(multiply(a, b), c);
}

// PTX leaves division by zero to the machine. A GPU sets every bit of the result.
template <class T>
T divide(T a, T b) {
  const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);  // which may overflow
  const T divisor = ((b == 0) | negates) ? 1 : b;
  // The host has vector instructions that divide doubles, which hold these exactly.
  using Exact = std::conditional_t<sizeof(T) == 4, double, T>;
  const auto quotient = static_cast<T>(static_cast<Exact>(a) / static_cast<Exact>(divisor));
  return b == 0 ? static_cast<T>(-1) : negates ? negate(a) : quotient;
}

template <class T>
T remainder(T a, T b) {
  using Bits = std::common_type_t<std::make_unsigned_t<T>, unsigned>;
  const auto rest =
      static_cast<T>(static_cast<Bits>(a) - static_cast<Bits>(divide(a, b)) * static_cast<Bits>(b));
  return b == 0 ? static_cast<T>(-1) : rest;
}

template <class T>
T add_absolute_difference(T a, T b, T c) {
  using Bits = std::make_unsigned_t<T>;
  return add<Bits>(c, subtract<Bits>(maximum(a, b), minimum(a, b)));
}

struct DotProduct {
  u8 terms;
  u8 first_byte;  // of b
  bool a_is_signed;
  bool b_is_signed;
};

u32 add_dot_product(DotProduct dot, u32 a, u32 b, u32 c) {
  for (unsigned term = 0; term < dot.terms; ++term) {
    c += packed_field(a, term, 32 / dot.terms, dot.a_is_signed) *
         packed_field(b, dot.first_byte + term, 8, dot.b_is_signed);
  }
  return c;
}

Execute decode_add(Decoder& d) {
  const Type type = d.take_type();
  if (type == Type::s32 && d.take("sat")) return scalar<add_saturated>(d);
  if (type == Type::u16x2 || type == Type::s16x2) return vectorized<on_pairs<add<u16>>>(d);
  return for_type(Unsigned{}, unsigned_type(type),
                  [&]<class T>() { return vectorized<add<T>>(d); });
}

Execute decode_sub(Decoder& d) {
  const Type type = d.take_type();
  if (type == Type::s32 && d.take("sat")) return scalar<subtract_saturated>(d);
  return for_type(Unsigned{}, unsigned_type(type),
                  [&]<class T>() { return vectorized<subtract<T>>(d); });
}

// mul and mad, which differ only in whether something is added to the product.
template <auto multiply, class T>
Execute product(Decoder& d) {
  if (d.name().starts_with("mul")) return vectorized<multiply>(d);
  if constexpr (std::is_same_v<decltype(multiply(0, 0)), s32>) {
    if constexpr (sizeof(T) == 4) {
      if (d.take("sat")) return scalar<multiply_add_saturated<multiply>>(d);
    }
  }
  return vectorized<multiply_add<multiply, T>>(d);
}

Execute decode_product(Decoder& d) {
  const Type type = d.take_type();
  if (d.take("lo")) {
    return for_type(Unsigned{}, unsigned_type(type),
                    [&]<class T>() { return product<multiply_low<T>, T>(d); });
  }
  if (d.take("hi")) {
    return for_type(Integers{}, type, [&]<class T>() { return product<multiply_high<T>, T>(d); });
  }
  require_one_of(d, {"wide"});
  return for_type(Types<u16, u32, s16, s32>{}, type,
                  [&]<class T>() { return product<multiply_wide<T>, T>(d); });
}

Execute decode_product_24(Decoder& d) {
  const bool high = require_one_of(d, {"lo", "hi"}) == 1;
  return for_type(Types<u32, s32>{}, d.take_type(), [&]<class T>() {
    return high ? product<multiply_24<T, 16>, T>(d) : product<multiply_24<T, 0>, T>(d);
  });
}

template <auto function, class T>
Execute division(Decoder& d) {
  Lanewise<function>::bind(d);
  return [](Warp& warp, const Instruction& instruction, Mask lanes) {
    const Source<T> divisors(warp, instruction, 1);
    const Mask by_zero = lanes & lanes_where([&](unsigned lane) { return divisors[lane] == 0; });
    if constexpr (sizeof(T) == 4) {
      Lanewise<function>::vectorized(warp, instruction, lanes);
    } else {
      Lanewise<function>::scalar(warp, instruction, lanes);
    }
    if (by_zero != 0) warp.block.observers.on_division_by_zero(warp, instruction, by_zero);
  };
}

Execute decode_div(Decoder& d) {
  return for_type(Integers{}, d.take_type(), [&]<class T>() { return division<divide<T>, T>(d); });
}

Execute decode_rem(Decoder& d) {
  return for_type(Integers{}, d.take_type(),
                  [&]<class T>() { return division<remainder<T>, T>(d); });
}

Execute decode_neg(Decoder& d) {
  return for_type(Signed{}, d.take_type(), [&]<class T>() { return vectorized<negate<T>>(d); });
}

Execute decode_abs(Decoder& d) {
  return for_type(Signed{}, d.take_type(), [&]<class T>() { return vectorized<absolute<T>>(d); });
}

template <bool is_maximum, class T>
constexpr auto extreme = is_maximum ? maximum<T> : minimum<T>;

// min and max.
template <bool is_maximum>
Execute decode_extreme(Decoder& d) {
  const Type type = d.take_type();
  if (type == Type::s32 && d.take("relu"))
    return vectorized<rectified<extreme<is_maximum, s32>, s32>>(d);
  if (type == Type::s16x2 && d.take("relu"))
    return vectorized<on_pairs<rectified<extreme<is_maximum, s16>, s16>>>(d);
  if (type == Type::s16x2) return vectorized<on_pairs<extreme<is_maximum, s16>>>(d);
  if (type == Type::u16x2) return vectorized<on_pairs<extreme<is_maximum, u16>>>(d);
  return for_type(Integers{}, type,
                  [&]<class T>() { return vectorized<extreme<is_maximum, T>>(d); });
}

Execute decode_sad(Decoder& d) {
  return for_type(Integers{}, d.take_type(),
                  [&]<class T>() { return vectorized<add_absolute_difference<T>>(d); });
}

Execute decode_dot_product(Decoder& d) {
  DotProduct dot{.terms = 4, .first_byte = 0};
  if (d.name() == "dp2a") {
    dot.terms = 2;
    dot.first_byte = 2 * require_one_of(d, {"lo", "hi"});
  }
  dot.a_is_signed = ptx::is_signed(d.take_type());
  dot.b_is_signed = ptx::is_signed(d.take_type());
  set_settings(d, dot);
  return scalar<add_dot_product>(d);
}

constexpr Family families[] = {{Opcode::add, decode_add},
                               {Opcode::sub, decode_sub},
                               {Opcode::mul, decode_product},
                               {Opcode::mad, decode_product},
                               {Opcode::mul24, decode_product_24},
                               {Opcode::mad24, decode_product_24},
                               {Opcode::div, decode_div},
                               {Opcode::rem, decode_rem},
                               {Opcode::neg, decode_neg},
                               {Opcode::abs, decode_abs},
                               {Opcode::min, decode_extreme<false>},
                               {Opcode::max, decode_extreme<true>},
                               {Opcode::sad, decode_sad},
                               {Opcode::dp4a, decode_dot_product},
                               {Opcode::dp2a, decode_dot_product}};

}  // namespace

Execute decode_integer(Decoder& decoder) { return decode_by_name(decoder, families); }

}  // namespace emulator::isa
