#include <algorithm>

#include "monte_carlo.hpp"

Estimate estimate_from(const Sums& sums, double typical, std::uint64_t n) {
  const auto count = static_cast<double>(n);
  const double mean = sums.values / count;
  const double about_mean =
      std::max(0.0, sums.squares - count * (mean - typical) * (mean - typical));
  return {mean, n > 1 ? std::sqrt(about_mean / (count - 1) / count) : NAN, count - 1, n};
}

Estimate estimate_from(const std::vector<double>& replicates, std::uint64_t samples_each) {
  // Replicates may agree to 13 digits, so work with how they differ from the first.
  Sums differences;
  for (const double value : replicates) differences.add(value - replicates.front(), 0);
  Estimate estimate = estimate_from(differences, 0, replicates.size());
  estimate.value += replicates.front();
  estimate.samples *= samples_each;
  return estimate;
}
