// The integral that the command line asks for. Its integrand is chosen at run time, so each method
// uses std::visit to reach a kernel that was compiled for that one.
#pragma once

#include <cstdint>

#include "steps/parts/sampling.hpp"

struct Problem {
  Integrand integrand;
  double from;
  double to;
  std::uint64_t n;  // a step takes no more samples than this
  std::uint64_t seed;
};

template <class Real, class F>
OnUnitCube<F, Real> on_unit_cube(F /*integrand*/, const Problem& problem) {
  return {problem.from, problem.to};
}

// Importance sampling needs one.
template <class F>
concept HasDensity = requires { typename F::Density; };

inline bool has_density(const Integrand& integrand) {
  return std::visit([]<class F>(F /*integrand*/) { return HasDensity<F>; }, integrand);
}
