// cvt, between all the integer and floating-point types.
#include "isa/arithmetic/float_modes.hpp"

namespace emulator::isa {
namespace {

using AllIntegers = Types<u8, u16, u32, u64, s8, s16, s32, s64>;
using AllFloats = Types<Half, Bfloat, float, double>;

template <class To, class From>
To cast(From a) {
  return static_cast<To>(a);
}

// An integer type that is known only when the instruction is decoded.
struct IntegerRange {
  u8 bits;
  bool is_signed;
};

// `Register` is u32 or u64.
template <class Register, class From>
Register cast_saturated(IntegerRange range, From a) {
  return static_cast<Register>(saturate<s128>(a, range.bits, range.is_signed));
}

u32 pack(IntegerRange range, s32 a, s32 b, u32 rest) {
  const auto field = [&](s64 value) {
    return saturate(value, range.bits, range.is_signed) & ((1U << range.bits) - 1);
  };
  return (u64{rest} << range.bits | field(a)) << range.bits | field(b);
}

u32 pack_16(IntegerRange range, s32 a, s32 b) { return pack(range, a, b, 0); }

// The value of a source, as a float or a double.
float read_float(FloatModes, ShortFloat auto a) { return to_float(a); }
float read_float(FloatModes modes, float a) {
  return blend(modes.flushes, with_gpu_nan(modes.flush(a)), a);
}
double read_float(FloatModes, double a) { return a; }

template <class To, class From>
To write_float(FloatModes modes, From value) {
  if constexpr (ShortFloat<To> && std::is_integral_v<From>) {
    const auto rounded = static_cast<double>(value);
    return modes.narrow<To>(
        round_to_odd(rounded, static_cast<double>(value - static_cast<s128>(rounded))));
  } else if constexpr (ShortFloat<To>) {
    return modes.narrow<To>(value);
  } else if constexpr (std::is_same_v<To, float>) {
    return modes.clamp(modes.flush(static_cast<float>(value)));
  } else {
    return modes.clamp(static_cast<double>(value));
  }
}

// A NaN keeps its payload only on the way to or from double precision, and from a bfloat to a
// float, which is a mere shift.
template <class To, class From>
To float_to_float(FloatModes modes, From a) {
  if constexpr (std::is_same_v<To, float> && std::is_same_v<From, Half>) {
    return modes.clamp(with_gpu_nan(to_float(a)));
  }
  if constexpr (std::is_same_v<To, float> && std::is_same_v<From, Bfloat>) {
    return read_float(modes, to_float(a));
  }
  if constexpr (ShortFloat<To> && std::is_same_v<From, double>) {
    constexpr FloatFormat format = format_of<To>;
    const u64 bits = std::bit_cast<u64>(a);
    const u64 payload = (bits | u64{1} << 51) >> (52 - format.fraction_bits) & format.nan();
    if (std::isnan(a) && !modes.saturates) return static_cast<To>((bits >> 48 & 0x8000) | payload);
  }
  return write_float<To>(modes, read_float(modes, a));
}

// The usual conversion to a 16-bit float, which names no other mode than .rn.
template <ShortFloat To>
To shorten(float a) {
  return static_cast<To>(format_of<To>.round(a));
}

template <ShortFloat To>
PairOf<To> shorten_pair(FloatModes modes, float high, float low) {
  return pair_of(modes.narrow<To>(low), modes.narrow<To>(high));
}

u32 to_tf32(FloatModes modes, float a) { return modes.narrow(tf32_format, a) << tf32_unused_bits; }

// .rna breaks ties away from zero. A card does that on the bits, and so treats a NaN as infinite.
u32 to_tf32_away(FloatModes modes, u32 bits) {
  constexpr u32 unit = 1 << tf32_unused_bits;
  const auto is_finite = [](u32 number) { return (~number & 0x7f800000) != 0; };
  const u32 rounded = (is_finite(bits) ? bits + unit / 2 : bits) & -unit;
  return modes.stays_finite && !is_finite(rounded) ? rounded - unit : rounded;
}

// The 8-bit floats come only in pairs.
template <const FloatFormat& format>
struct BytePair {
  static u16 from_floats(FloatModes modes, float high, float low) {
    return modes.narrow(format, high) << 8 | modes.narrow(format, low);
  }
  static u16 from_halves(FloatModes modes, Half2 pair) {
    return from_floats(modes, to_float(element(pair, 1)), to_float(element(pair, 0)));
  }
  static Half2 to_halves(FloatModes modes, u16 pair) {
    return shorten_pair<Half>(modes, format.value_of(pair >> 8), format.value_of(pair));
  }
};

template <class T>
T round_to_whole(FloatModes modes, T a) {
  const auto value = read_float(modes, a);
  return write_float<T>(modes, with_gpu_nan(std::nearbyint(value), value));
}

// Rounds toward zero, and saturates.
template <class To, class From>
To truncate_to_integer(From a) {
  using Limits = std::numeric_limits<To>;
  const auto value = read_float({}, a);
  using Float = decltype(+value);
  constexpr Float too_large = 2 * static_cast<Float>((Limits::max() >> 1) + 1);
  constexpr auto lowest = static_cast<Float>(Limits::min());
  constexpr bool nan_gives_zero = sizeof(To) < 8 && sizeof(From) < 8;
  constexpr auto for_nan = static_cast<To>(nan_gives_zero ? 0 : u64{1} << (bits_in<To> - 1));

  const Float in_range = value < too_large ? (value > lowest ? value : lowest) : 0;
  const auto whole = static_cast<To>(in_range);
  return std::isnan(value) ? for_nan : (value >= too_large ? Limits::max() : whole);
}

template <class To, class From>
To round_to_integer(FloatModes modes, From a) {
  return truncate_to_integer<To>(std::nearbyint(read_float(modes, a)));
}

// What cvt's modifiers say.
struct Conversion {
  Type to;
  Type from;
  FloatModes modes;
  bool to_whole_number;  // .rni, .rzi, .rmi or .rpi
};

Execute between_integers(Decoder& d, const Conversion& c) {
  return for_type(AllIntegers{}, c.from, [&]<class From>() {
    if (!c.modes.saturates) {
      return for_type(AllIntegers{}, c.to,
                      [&]<class To>() { return vectorized<cast<To, From>>(d); });
    }
    set_settings(d, IntegerRange{static_cast<u8>(8 * ptx::size_of(c.to)), ptx::is_signed(c.to)});
    bind_operands(d, c.to, {c.from});
    return ptx::size_of(c.to) == 8 ? Lanewise<cast_saturated<u64, From>>::scalar
                                   : Lanewise<cast_saturated<u32, From>>::scalar;
  });
}

Execute from_integer(Decoder& d, const Conversion& c) {
  return for_type(AllIntegers{}, c.from, [&]<class From>() {
    if (c.modes.are_default() && ptx::size_of(c.to) >= 4) {
      return for_type(Floats{}, c.to, [&]<class To>() { return vectorized<cast<To, From>>(d); });
    }
    return for_type(AllFloats{}, c.to,
                    [&]<class To>() { return scalar_with_rounding<write_float<To, From>>(d); });
  });
}

Execute to_integer(Decoder& d, const Conversion& c) {
  return for_type(AllFloats{}, c.from, [&]<class From>() {
    return for_type(AllIntegers{}, c.to, [&]<class To>() {
      if constexpr (sizeof(To) >= 4 && sizeof(From) >= 4) {
        if (c.modes.rounding == Rounding::zero) return vectorized<truncate_to_integer<To, From>>(d);
      }
      return scalar_with_rounding<round_to_integer<To, From>>(d);
    });
  });
}

template <const FloatFormat& format>
Execute with_byte_pair(Decoder& d, const Conversion& c) {
  if (c.from == Type::f32) return scalar<BytePair<format>::from_floats>(d);
  if (c.from == Type::f16x2) return scalar<BytePair<format>::from_halves>(d);
  return c.to == Type::f16x2 ? scalar<BytePair<format>::to_halves>(d) : nullptr;
}

Execute between_floats(Decoder& d, const Conversion& c) {
  if (c.to == Type::e4m3x2 || c.from == Type::e4m3x2) return with_byte_pair<e4m3_format>(d, c);
  if (c.to == Type::e5m2x2 || c.from == Type::e5m2x2) return with_byte_pair<e5m2_format>(d, c);
  if (c.from == Type::f32) {
    if (c.to == Type::tf32) return d.take("rna") ? vectorized<to_tf32_away>(d) : scalar<to_tf32>(d);
    if (c.to == Type::f16x2) return scalar<shorten_pair<Half>>(d);
    if (c.to == Type::bf16x2) return scalar<shorten_pair<Bfloat>>(d);
    if (ptx::size_of(c.to) == 2 && c.modes.are_default())
      return for_type(ShortFloats{}, c.to, [&]<class To>() { return vectorized<shorten<To>>(d); });
  }
  return for_type(AllFloats{}, c.from, [&]<class From>() {
    if (c.to_whole_number) {
      return c.to == c.from ? vectorized_with_rounding<round_to_whole<From>>(d) : nullptr;
    }
    if (ptx::size_of(c.to) == 2) {
      return for_type(ShortFloats{}, c.to,
                      [&]<class To>() { return scalar<float_to_float<To, From>>(d); });
    }
    return for_type(Floats{}, c.to, [&]<class To>() {
      return vectorized_with_rounding<float_to_float<To, From>>(d);
    });
  });
}

Execute decode_pack(Decoder& d) {
  require_one_of(d, {"sat"});
  const unsigned kind = require_one_of(d, {"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
  const IntegerRange range{static_cast<u8>(2 << kind / 2), kind % 2 == 1};
  set_settings(d, range);
  require_one_of(d, {"s32"});
  return d.take("b32") ? scalar<pack>(d) : scalar<pack_16>(d);
}

}  // namespace

Execute decode_convert(Decoder& decoder) {
  if (decoder.name() != "cvt") return nullptr;
  if (decoder.take("pack")) return decode_pack(decoder);
  Conversion c{
      .to = decoder.take_type(), .from = decoder.take_type(), .modes = FloatModes::take(decoder)};
  if (const std::optional<unsigned> rounding = decoder.take_one_of({"rni", "rzi", "rmi", "rpi"})) {
    c.modes.rounding = static_cast<Rounding>(*rounding);
    c.to_whole_number = true;
  }
  if (c.to == Type::f16) c.modes.flushes = false;  // on a GPU, not even the source is flushed
  set_settings(decoder, c.modes);
  if (ptx::is_float(c.from)) {
    return ptx::is_float(c.to) ? between_floats(decoder, c) : to_integer(decoder, c);
  }
  return ptx::is_float(c.to) ? from_integer(decoder, c) : between_integers(decoder, c);
}

}  // namespace emulator::isa
