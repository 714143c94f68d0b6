// What the tuned steps and the benchmark share: their grid, and their view of an integrand.
#pragma once

#include <algorithm>
#include <cstdint>

#include "../../../common/grid.hpp"
#include "../integrands.hpp"
#include "../sums.hpp"

constexpr int max_dimensions = 4;

// Eight for each of an H100's 132 multiprocessors. With 1024, some would idle while others finish.
constexpr std::size_t max_blocks = 1056;

// Blocks for `count` samples. The grid is the same on every card, so that the sum is too.
inline unsigned sampling_blocks(std::uint64_t count, std::size_t min_per_thread = 16) {
  return std::clamp<std::size_t>(lab::ceil_div(count, min_per_thread * block_size), 1, max_blocks);
}

inline std::size_t sampling_threads(std::uint64_t count) {
  return std::size_t{sampling_blocks(count)} * block_size;
}

// An integrand as a function of a point in the unit cube, whose mean is the integral.
template <class F, class Real>
struct OnUnitCube {
  static constexpr int dimensions = F::dimensions;
  static_assert(dimensions <= max_dimensions);

  Real from;
  Real width;
  Real typical = 0;  // its value in the middle

  OnUnitCube(double lower, double upper)
      : from(static_cast<Real>(dimensions > 1 ? 0 : lower)),
        width(static_cast<Real>(dimensions > 1 ? 1 : upper - lower)) {
    const Real middle[max_dimensions] = {0.5, 0.5, 0.5, 0.5};
    typical = (*this)(middle);
  }

  __host__ __device__ Real operator()(const Real* u) const {
    if constexpr (dimensions > 1) {
      return at(u);
    } else {
      const Real x = from + width * u[0];
      return at(&x);
    }
  }

  // The same, for a point that has been stretched to the domain already.
  __host__ __device__ Real at(const Real* x) const {
    return dimensions > 1 ? F{}(x) : width * F{}(x);
  }
};
