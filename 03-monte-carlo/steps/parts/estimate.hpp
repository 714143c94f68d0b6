// From the kernels' sums to an estimate, with its two kinds of error: sampling and rounding.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "sampling.hpp"

struct Estimate {
  double value;
  double standard_error;  // NaN if one sample is all there is
  double freedom;         // degrees of freedom of the standard error
  std::uint64_t samples;
  double rounding = 0;  // a bound on what rounding has added to the value
};

// Rounding errors do not average out where the samples are nearly equal, as on a narrow interval.
// These bound them, relative to the samples' size, for an integrand that is itself computed to a
// few units in the last place.

// A float rounds by up to 2^-24. Computing a sample takes about 8 such errors, and adding up a
// group of samples takes about 8 more.
constexpr double float_rounding = 1e-6;

// For `count` samples that `threads` threads add up in double. Each of a thread's additions can
// round once. The constant covers the samples themselves and the adding of the threads' sums.
inline double double_rounding(std::uint64_t count, std::uint64_t threads) {
  return 1e-12 + static_cast<double>(lab::ceil_div(count, threads)) *
                     std::numeric_limits<double>::epsilon();
}

// From n independent samples.
inline Estimate estimate_from(const Sums& sums, double typical, std::uint64_t n,
                              double relative_rounding) {
  const auto count = static_cast<double>(n);
  const double mean = sums.values / count;
  // An offset that may be nothing but rounding must not cancel a spread that is just as small.
  const bool is_offset = std::abs(mean - typical) > relative_rounding * std::abs(mean);
  const double error = mean_of(sums, is_offset ? typical : mean, count).standard_error;
  const double variance = n > 1 ? error * error * (count - 1) : 0;
  const double size = std::sqrt(mean * mean + variance);  // the samples' root mean square
  return {mean, error, count - 1, n, relative_rounding * size};
}

// From independent replicates of a whole method, whose samples are not independent.
inline Estimate estimate_from(const std::vector<Sums>& replicates, std::uint64_t samples_each,
                              double relative_rounding) {
  // Replicates may agree to 13 digits, so work with how they differ from the first.
  const auto count = static_cast<double>(samples_each);
  const double first = replicates.front().values / count;
  Sums differences;
  for (const Sums& sums : replicates) differences.add(sums.values / count - first, 0);
  Estimate estimate = estimate_from(differences, 0, replicates.size(), 0);
  estimate.value += first;
  estimate.samples *= samples_each;
  estimate.rounding = relative_rounding * std::abs(estimate.value);
  return estimate;
}
