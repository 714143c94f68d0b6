// The floating-point formats of fewer than 32 bits, apart from half precision (half.hpp).
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "isa/half.hpp"

namespace emulator::isa {

struct FloatFormat {
  unsigned exponent_bits;
  unsigned fraction_bits;
  bool has_infinity = true;  // without it, only all ones is NaN

  [[nodiscard]] constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  [[nodiscard]] constexpr std::uint32_t sign() const {
    return 1U << (exponent_bits + fraction_bits);
  }
  [[nodiscard]] constexpr std::uint32_t nan() const { return sign() - 1; }
  [[nodiscard]] constexpr std::uint32_t largest() const {
    return has_infinity ? nan() - (1U << fraction_bits) : nan() - 1;
  }

  [[nodiscard]] double value_of(std::uint32_t bits) const {
    const std::uint32_t magnitude = bits & nan();
    const int exponent = static_cast<int>(magnitude >> fraction_bits);
    const std::uint32_t significand = magnitude - (std::max(exponent - 1, 0) << fraction_bits);
    double value =
        std::ldexp(significand, std::max(exponent, 1) - bias() - static_cast<int>(fraction_bits));
    if (magnitude > largest()) value = has_infinity && magnitude == largest() + 1 ? INFINITY : NAN;
    return (bits & sign()) != 0 ? -value : value;
  }

  // With `stays_finite`, what is too large gives the largest number. `ties_away` is for .rna.
  [[nodiscard]] std::uint32_t round(double value, Rounding rounding, bool stays_finite = false,
                                    bool ties_away = false) const {
    if (std::isnan(value)) return nan();
    const bool negative = std::signbit(value);
    const bool grows = rounding == (negative ? Rounding::down : Rounding::up);
    const double size = std::min(std::abs(value), 0x1p200);
    const int exponent = size == 0 ? 1 - bias() : std::max(std::ilogb(size), 1 - bias());
    const double units = std::ldexp(size, static_cast<int>(fraction_bits) - exponent);
    const double whole = std::floor(units);
    const bool is_past_half =
        units - whole > 0.5 || (units - whole == 0.5 && (ties_away || std::fmod(whole, 2) == 1));
    const bool goes_up = rounding == Rounding::nearest ? is_past_half : grows && units != whole;
    // The significand's leading 1, and any carry out of it, add to the exponent field.
    const std::uint32_t magnitude =
        ((exponent + bias() - 1) << fraction_bits) + static_cast<std::uint32_t>(whole) + goes_up;
    const bool may_overflow =
        !stays_finite && (rounding == Rounding::nearest || grows || std::isinf(value));
    return (negative ? sign() : 0) | std::min(magnitude, largest() + may_overflow);
  }
};

constexpr FloatFormat half_format{5, 10};
constexpr FloatFormat bfloat_format{8, 7};
constexpr FloatFormat tf32_format{8, 10};  // which is kept in the upper 19 bits of a float
constexpr FloatFormat e4m3_format{4, 3, false};
constexpr FloatFormat e5m2_format{5, 2};
constexpr unsigned tf32_unused_bits = 13;

// The contents of .bf16 and .bf16x2 registers.
enum class Bfloat : std::uint16_t {};
enum class Bfloat2 : std::uint32_t {};

inline float to_float(Bfloat number) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(number) << 16);
}

inline Bfloat element(Bfloat2 pair, unsigned index) {
  return static_cast<Bfloat>(static_cast<std::uint32_t>(pair) >> 16 * index & 0xffff);
}

inline Bfloat2 pair_of(Bfloat low, Bfloat high) {
  return Bfloat2{static_cast<std::uint32_t>(high) << 16 | static_cast<std::uint32_t>(low)};
}

}  // namespace emulator::isa
