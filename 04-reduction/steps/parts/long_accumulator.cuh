// An integer wide enough to hold any sum of floats exactly, and its rounding to one float.
//
// A warp holds the integer, with one digit in each lane. Digit d counts units of 2^(16 d - 150).
// Floats reach digit 17, and 2^44 of them digit 20. A digit has 64 bits and a sign of its own, so
// additions need no carrying until the end. All the warp's lanes must make each call.
#pragma once

#include <cmath>

#include "block_sum.cuh"

constexpr int digit_bits = 16;
constexpr int lowest_exponent = -150;

// For an exponent from -1022 to 1023. It takes far fewer instructions than ldexp.
__device__ inline double power_of_two(int exponent) {
  return __longlong_as_double(static_cast<long long>(exponent + 1023) << 52);
}

// The value of the lane below this one, or 0 in lane 0.
__device__ inline long long from_lane_below(long long value) {
  const long long below = __shfl_up_sync(full_mask, value, 1);
  return threadIdx.x % warp_size == 0 ? 0 : below;
}

// Leaves this digit in [-2^15, 2^15), and adds the carry from the digit below. The integer keeps
// its value. Digits may stay negative, so no borrow has to ripple along a row of zeros.
__device__ inline long long carry(long long digit) {
  const long long carried = (digit + (1 << (digit_bits - 1))) >> digit_bits;
  return digit - carried * (1 << digit_bits) + from_lane_below(carried);
}

__device__ inline int highest_bit(unsigned bits) { return 31 - __clz(static_cast<int>(bits)); }

// The nearest float.
__device__ inline float rounded(long long digit) {
  // Each round takes 16 bits off. Then all that lies below a digit is less than one of its units.
  for (int round = 0; round < 64 / digit_bits; ++round) digit = carry(digit);
  const unsigned not_zero = __ballot_sync(full_mask, digit != 0);

  // The top three digits give at least 30 bits, which a double holds exactly.
  const int lowest = max(highest_bit(not_zero) - 2, 0);
  const auto digit_at = [&](int d) { return __shfl_sync(full_mask, static_cast<int>(digit), d); };
  double top = digit_at(lowest + 2) * 0x1p32 + digit_at(lowest + 1) * 0x1p16 + digit_at(lowest);

  // The rest can only break a tie. Half a unit with the same sign does that as well, and the cast
  // to float is then the only rounding.
  const unsigned rest = not_zero & ((1U << lowest) - 1);
  if (rest != 0) top += digit_at(highest_bit(rest)) > 0 ? 0.5 : -0.5;
  return static_cast<float>(top * power_of_two(digit_bits * lowest + lowest_exponent));
}
