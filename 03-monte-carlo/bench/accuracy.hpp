// How many samples a method needs to reach a given error.
#pragma once

#include <optional>

#include "methods.hpp"
#include "steps/parts/interval.hpp"

// The first of 256, 512, 1024, ... samples, up to problem.n, at which the 95% interval is within
// +- `error`. An interval from four replicates may be narrow by luck, so three pilot runs must
// agree. They have seeds of their own: stopping at a lucky run would spoil that run's interval.
inline std::optional<std::uint64_t> samples_to_reach(double error, MakeMethod make,
                                                     const Problem& problem) {
  constexpr int pilot_runs = 3;
  for (std::uint64_t n = std::min(min_samples, problem.n);; n = std::min(2 * n, problem.n)) {
    const auto method = make(n);
    Problem pilot = problem;
    pilot.n = n;
    for (int run = 1;; ++run) {
      pilot.seed = problem.seed + run;
      method->seed(pilot.seed);
      const Estimate estimate = method->integrate(pilot);
      if (!has_interval(estimate)) break;
      if (estimate.rounding > 2 * error) return std::nullopt;  // more samples will not help
      if (half_width(estimate, 0.05) > error) break;
      if (run == pilot_runs) return n;
    }
    if (n == problem.n) return std::nullopt;
  }
}
