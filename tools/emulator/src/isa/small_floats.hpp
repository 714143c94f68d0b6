// The floating-point formats of fewer than 32 bits, in software, so that every host gives the same
// bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>

namespace emulator::isa {

// In the order of PTX's modifiers: rn, rz, rm, rp.
enum class Rounding : std::uint8_t { nearest, zero, down, up };

struct FloatFormat {
  int exponent_bits;
  int fraction_bits;
  bool has_infinity = true;  // without it, only all ones is NaN

  [[nodiscard]] constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  [[nodiscard]] constexpr std::uint32_t sign() const {
    return 1U << (exponent_bits + fraction_bits);
  }
  [[nodiscard]] constexpr std::uint32_t nan() const { return sign() - 1; }
  [[nodiscard]] constexpr std::uint32_t smallest_normal() const { return 1U << fraction_bits; }
  [[nodiscard]] constexpr std::uint32_t largest() const {
    return has_infinity ? nan() - smallest_normal() : nan() - 1;
  }

  // A NaN keeps its payload.
  [[nodiscard, gnu::always_inline]] float value_of(std::uint32_t bits) const {
    const std::uint32_t magnitude = bits & nan();
    const std::uint32_t shifted = magnitude << (23 - fraction_bits);
    std::uint32_t wide = shifted + ((127 - bias()) << 23);
    if (bias() != 127) {
      const auto unit = static_cast<float>(power_of_two(1 - bias() - fraction_bits));
      const float subnormal = static_cast<float>(static_cast<int>(magnitude)) * unit;
      if (magnitude < smallest_normal()) wide = std::bit_cast<std::uint32_t>(subnormal);
      if (magnitude > largest()) wide = shifted | 0x7f800000;
    }
    return std::bit_cast<float>(wide | (bits & sign()) << (31 - exponent_bits - fraction_bits));
  }

  // Every NaN becomes all ones but the sign, as it does on a GPU. With `stays_finite`, what is too
  // large gives the largest number. This has no branches, so that it can be vectorized.
  [[nodiscard, gnu::always_inline]] std::uint32_t round(double value,
                                                        Rounding rounding = Rounding::nearest,
                                                        bool stays_finite = false) const {
    using std::uint64_t;
    const bool negative = std::bit_cast<std::int64_t>(value) < 0;
    const bool grows = rounding == (negative ? Rounding::down : Rounding::up);
    const bool is_nearest = rounding == Rounding::nearest;

    // All that is tiny rounds alike, and so does all that is huge.
    const double size =
        std::min(std::max(std::abs(value), power_of_two(-bias() - fraction_bits - 2)),
                 power_of_two(bias() + 2));
    const auto bits = std::bit_cast<uint64_t>(size);
    const uint64_t significand = (bits & ((uint64_t{1} << 52) - 1)) | uint64_t{1} << 52;
    const uint64_t lowest_exponent = 1024 - bias();
    const uint64_t exponent = std::max(bits >> 52, lowest_exponent);
    const uint64_t dropped_bits = 52 - fraction_bits + exponent - (bits >> 52);
    const uint64_t dropped = ~(~uint64_t{0} << dropped_bits);
    const uint64_t breaks_tie = significand >> dropped_bits & 1;
    const uint64_t increment = is_nearest ? dropped / 2 + breaks_tie : grows ? dropped : 0;

    // The significand's leading 1, and any carry out of it, add to the exponent field.
    const uint64_t magnitude = ((exponent - lowest_exponent) << fraction_bits) +
                               ((significand + increment) >> dropped_bits);
    const bool may_overflow = !stays_finite && (is_nearest || grows || std::abs(value) == INFINITY);
    const uint64_t limited = std::min<uint64_t>(magnitude, largest() + may_overflow);
    return value != value ? nan() : (negative ? sign() : 0) | (value == 0 ? 0 : limited);
  }

 private:
  static constexpr double power_of_two(int exponent) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(1023 + exponent) << 52);
  }
};

constexpr FloatFormat half_format{5, 10};
constexpr FloatFormat bfloat_format{8, 7};
constexpr FloatFormat tf32_format{8, 10};  // which is kept in the upper 19 bits of a float
constexpr FloatFormat e4m3_format{4, 3, false};
constexpr FloatFormat e5m2_format{5, 2};
constexpr unsigned tf32_unused_bits = 13;

// The contents of .f16, .bf16, .f16x2 and .bf16x2 registers.
enum class Half : std::uint16_t {};
enum class Bfloat : std::uint16_t {};
enum class Half2 : std::uint32_t {};
enum class Bfloat2 : std::uint32_t {};

template <class T>
concept ShortFloat = std::same_as<T, Half> || std::same_as<T, Bfloat>;
template <class T>
concept FloatPair = std::same_as<T, Half2> || std::same_as<T, Bfloat2>;

template <ShortFloat T>
using PairOf = std::conditional_t<std::same_as<T, Half>, Half2, Bfloat2>;
template <ShortFloat T>
constexpr FloatFormat format_of = std::same_as<T, Half> ? half_format : bfloat_format;

template <ShortFloat T>
float to_float(T number) {
  return format_of<T>.value_of(static_cast<std::uint16_t>(number));
}

// Element 0 is in the low bits.
template <FloatPair Pair>
auto element(Pair pair, unsigned index) {
  using T = std::conditional_t<std::same_as<Pair, Half2>, Half, Bfloat>;
  return static_cast<T>(static_cast<std::uint32_t>(pair) >> 16 * index & 0xffff);
}

template <ShortFloat T>
PairOf<T> pair_of(T low, T high) {
  return PairOf<T>{static_cast<std::uint32_t>(high) << 16 | static_cast<std::uint32_t>(low)};
}

}  // namespace emulator::isa
