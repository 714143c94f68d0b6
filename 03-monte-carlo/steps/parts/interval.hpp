// The confidence interval of an estimate: its error bar.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <string>

#include "estimate.hpp"

// The t that Student's distribution exceeds in magnitude with the given chance.
inline double student_t(double chance, double freedom) {
  freedom = std::min(freedom, 1e4);  // by then it is normal, to four digits

  // With t = sqrt(freedom) tan(angle), the angle's density is proportional to cos^(freedom - 1).
  const auto area_beyond = [freedom](double angle) {
    constexpr int strips = 2000;
    const double width = (std::numbers::pi / 2 - angle) / strips;
    double area = 0;
    for (int i = 0; i < strips; ++i) {
      area += std::pow(std::cos(angle + (i + 0.5) * width), freedom - 1);
    }
    return area * width;
  };

  const double wanted = chance * area_beyond(0);
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int halving = 0; halving < 32; ++halving) {
    const double middle = (low + high) / 2;
    (area_beyond(middle) > wanted ? low : high) = middle;
  }
  return std::sqrt(freedom) * std::tan(low);
}

// Student's t assumes that the estimate is close to normal, which a mean of few samples is not.
constexpr std::uint64_t min_samples = 256;

// Replicates that count darts can tie by luck. With this many samples that is too rare to matter.
constexpr std::uint64_t min_samples_without_spread = 1'000'000;

inline bool has_interval(const Estimate& estimate) {
  return estimate.samples >=
         (estimate.standard_error > 0 ? min_samples : min_samples_without_spread);
}

// The truth is further than this from the value with at most the given chance: 0.05 gives the 95%
// interval. NaN if there is no interval.
inline double half_width(const Estimate& estimate, double chance) {
  if (!has_interval(estimate)) return NAN;
  return student_t(chance, estimate.freedom) * estimate.standard_error + estimate.rounding;
}

// The value and its 95% interval, as in "1.045295553544 +- 6.7e-05".
inline std::string describe(const Estimate& estimate) {
  char text[80];
  if (!has_interval(estimate)) {
    std::snprintf(text, sizeof text, "%.13g, no interval (%s)", estimate.value,
                  estimate.samples < min_samples ? "too few samples" : "no spread was seen");
    return text;
  }
  // Printing rounds too. Allow for the value's last digit, and round the width up to two digits.
  double width = half_width(estimate, 0.05) + 5e-13 * std::abs(estimate.value);
  if (width > 0) {
    const double last_digit = std::pow(10.0, std::floor(std::log10(width)) - 1);
    width = std::ceil(width / last_digit) * last_digit;
  }
  std::snprintf(text, sizeof text, "%.13g +- %.1e", estimate.value, width);
  return text;
}
