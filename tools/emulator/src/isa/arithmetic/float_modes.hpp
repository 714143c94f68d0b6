// What all floating-point instructions share: rounding modes, limits, and which NaN they give.
#pragma once

#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>

#include "isa/arithmetic/families.hpp"

namespace emulator::isa {

// A single-precision operation gives one NaN only.
template <class... Inputs>
float with_gpu_nan(float result, Inputs...) {
  return std::isnan(result) ? std::bit_cast<float>(0x7fffffff) : result;
}

// A double-precision operation passes on the last NaN among `inputs`, made quiet.
template <class... Inputs>
double with_gpu_nan(double result, Inputs... inputs) {
  u64 nan = 0xfff8000000000000;
  ((nan = std::isnan(inputs) ? std::bit_cast<u64>(inputs) | u64{1} << 51 : nan), ...);
  return std::isnan(result) ? std::bit_cast<double>(nan) : result;
}

// `first ? a : b`, in a form that g++ vectorizes even when `first` is the same in every lane.
template <class T>
T blend(u32 first, T a, T b) {
  using Bits = std::conditional_t<sizeof(T) == 4, u32, u64>;
  const Bits mask = Bits{first} - 1;
  return std::bit_cast<T>((std::bit_cast<Bits>(a) & ~mask) | (std::bit_cast<Bits>(b) & mask));
}

struct FloatModes {
  Rounding rounding = Rounding::nearest;
  u8 flushes = 0;       // .ftz: subnormal inputs and results become zero
  u8 saturates = 0;     // .sat: the result is clamped to [0, 1]
  u8 rectifies = 0;     // .relu: a negative result becomes 0
  u8 stays_finite = 0;  // .satfinite: what is too large gives the largest number

  static FloatModes take(Decoder& decoder) {
    return {static_cast<Rounding>(decoder.take_one_of({"rn", "rz", "rm", "rp"}).value_or(0)),
            decoder.take("ftz"), decoder.take("sat"), decoder.take("relu"),
            decoder.take("satfinite")};
  }

  [[nodiscard]] bool are_default() const {
    return rounding == Rounding::nearest && !flushes && !saturates && !rectifies && !stays_finite;
  }

  template <class T>
  [[nodiscard]] T flush_if(bool tiny, T value) const {
    return blend(flushes, tiny ? std::copysign(T{0}, value) : value, value);
  }

  template <class T>
  [[nodiscard]] T flush(T value, T smallest_normal = std::numeric_limits<T>::min()) const {
    return flush_if(std::abs(value) < smallest_normal, value);
  }

  template <class T>
  [[nodiscard]] T clamp(T value) const {
    const T clamped = value > 0 ? (value < 1 ? value : 1) : 0;
    return blend(saturates, clamped, value);
  }

  template <ShortFloat T>
  [[nodiscard]] float widen(T number) const {
    return flush(to_float(number), to_float(static_cast<T>(format_of<T>.smallest_normal())));
  }

  // The bits of the result in one of the small formats.
  [[nodiscard, gnu::always_inline]] u32 narrow(FloatFormat format, double value) const {
    value = rectifies && value <= 0 ? 0 : clamp(value);
    const u32 bits = format.round(value, rounding, stays_finite);
    // Doubled, it is rounded to full precision: see Forms::with_modes().
    const bool flushed = flushes && (format.round(2 * value, rounding) & format.nan()) <
                                        2 * format.smallest_normal();
    return flushed ? bits & format.sign() : bits;
  }

  template <ShortFloat T>
  [[nodiscard, gnu::noinline]] T narrow(double value) const {
    return static_cast<T>(narrow(format_of<T>, value));
  }
};

// Rounding twice gives the same as rounding once, if the first rounding is to an odd last digit
// whenever it is inexact, and keeps two more digits. `error` is what `rounded` lacks.
inline double round_to_odd(double rounded, double error) {
  const auto bits = std::bit_cast<u64>(rounded);
  if (!(std::abs(error) > 0) || bits % 2 == 1) return rounded;
  return std::bit_cast<double>((error > 0) == (rounded > 0) ? bits + 1 : bits - 1);
}

// What executes a product and a sum as one instruction, with one rounding. Its inputs are the two
// factors and then the other term.
Execute fused(Type type, FloatModes modes, bool negates_product, bool negates_term);

inline void set_host_rounding(Rounding rounding) {
  constexpr int host_modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(host_modes[static_cast<unsigned>(rounding)]);
}

// Executes an instruction whose settings are FloatModes, with the host's processor set to round as
// it asks. `execute` is never inlined, so the compiler cannot move its arithmetic out of that span.
template <Execute execute>
void with_host_rounding(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Rounding rounding = settings_of<FloatModes>(instruction).rounding;
  if (rounding == Rounding::nearest) return execute(warp, instruction, lanes);
  set_host_rounding(rounding);
  execute(warp, instruction, lanes);
  set_host_rounding(Rounding::nearest);
}

template <auto function>
Execute vectorized_with_rounding(Decoder& decoder) {
  Lanewise<function>::bind(decoder);
  return with_host_rounding<Lanewise<function>::vectorized>;
}

template <auto function>
Execute scalar_with_rounding(Decoder& decoder) {
  Lanewise<function>::bind(decoder);
  return with_host_rounding<Lanewise<function>::scalar>;
}

}  // namespace emulator::isa
