// Every step estimates one integral, and says how far to trust the estimate.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "integrands.hpp"

constexpr int most_dimensions = 4;  // Philox gives four numbers at a time

struct Problem {
  Integrand integrand;
  double from;
  double to;
  std::uint64_t n;  // a step takes no more samples than this
  std::uint64_t seed;
};

struct Estimate {
  double value;
  double standard_error;  // NaN if one sample is all there is
  double freedom;         // degrees of freedom of the standard error
  std::uint64_t samples;
};

// An integrand as a function of a point in the unit cube, whose mean is the integral.
template <class F, class Real>
struct OnUnitCube {
  static constexpr int dimensions = F::dimensions;
  static_assert(dimensions <= most_dimensions);

  Real from;
  Real width;
  Real typical = 0;  // its value in the middle

  __host__ __device__ Real operator()(const Real* u) const {
    if constexpr (dimensions > 1) {
      return F{}(u);
    } else {
      const Real x = from + width * u[0];
      return width * F{}(&x);
    }
  }
};

// Calls `use` with the problem's integrand. Each kind has its own type, so a kernel that takes it
// is compiled once for each, with the function inlined.
template <class Real, class Use>
auto with_integrand(const Problem& problem, const Use& use) {
  const auto wrap = [&]<class F>(F /*kind*/) {
    OnUnitCube<F, Real> f{static_cast<Real>(problem.from),
                          static_cast<Real>(problem.to - problem.from)};
    const Real middle[most_dimensions] = {0.5, 0.5, 0.5, 0.5};
    f.typical = f(middle);
    return use(f);
  };
  return std::visit(wrap, problem.integrand);
}

// Squares are taken about a typical value. About 0 they would cancel to noise when the function is
// nearly constant.
struct Sums {
  double values = 0;
  double squares = 0;

  __host__ __device__ void add(double value, double typical) {
    values += value;
    squares += (value - typical) * (value - typical);
  }
  __host__ __device__ Sums operator+(const Sums& other) const {
    return {values + other.values, squares + other.squares};
  }
};

// From n independent samples.
Estimate estimate_from(const Sums& sums, double typical, std::uint64_t n);

// From independent replicates of a whole method, whose samples are not independent.
Estimate estimate_from(const std::vector<double>& replicates, std::uint64_t samples_each);

struct Workspace;

// Seeding is apart from integrating, so that it can be timed apart.
struct Method {
  std::function<void()> seed;           // empty if there is no state
  std::function<Estimate()> integrate;  // empty if the method does not suit the integrand
};

Method per_thread(const Problem& problem, Workspace& workspace);
Method fused(const Problem& problem, Workspace& workspace);
Method stratified(const Problem& problem, Workspace& workspace);
Method importance(const Problem& problem, Workspace& workspace);
Method sobol(const Problem& problem, Workspace& workspace);
Method on_cpu(const Problem& problem, Workspace& workspace);
Method with_libraries(const Problem& problem, Workspace& workspace);

// What the library peer keeps its samples in.
inline std::size_t library_buffer_floats(const Problem& problem) {
  return std::min<std::uint64_t>(problem.n * most_dimensions, 1 << 28);
}
