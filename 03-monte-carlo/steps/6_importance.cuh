// Draw x more often where the function is large, and weigh each sample down to match. The
// nearer the density is to the function's shape, the nearer the weighted samples are to a constant.
//
// This needs no kernel of its own. It is `fused`, on another function that has the same integral.
#pragma once

#include "4_fused.cuh"

// An integrand that supplies a density, as a function on (0, 1) whose mean is the integral.
template <class F>
struct Reweighted {
  static constexpr int dimensions = 1;
  static constexpr float from = 0;
  static constexpr float width = 1;

  typename F::Density density;
  float typical = 0;  // its value in the middle

  Reweighted(double lower, double upper) : density{lower, upper} {
    const float middle = 0.5f;
    typical = at(&middle);
  }

  __host__ __device__ float at(const float* u) const {
    const Weighted point = density(u[0]);
    return F{}(&point.x) * point.weight;
  }
};

template <class F>
Estimate integrate_importance(Reweighted<F> f, std::uint64_t n, std::uint64_t seed,
                              const PartialSums& partial) {
  Estimate estimate = integrate_fused(f, n, seed, partial);
  estimate.rounding *= 1.5;  // the point and its weight round as often as the integrand does
  return estimate;
}
