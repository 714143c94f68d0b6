// The functions to integrate. To add one, write a struct like these and name it in `Integrand`.
//
// With one dimension the domain is [from, to], and the struct gives an antiderivative. With more it
// is the unit cube, and the struct gives the integral. Real is float or double, as the step likes.
// Rounding can put a point on an end of [from, to], or just past it, so the function must be finite
// there.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <numbers>
#include <variant>

// A point for importance sampling, and 1 over the density with which it was drawn.
struct Weighted {
  float x;
  float weight;
};

// 1 / sqrt(x). A GPU has one instruction for it, and the host's library has no such function.
__host__ __device__ inline float reciprocal_root(float x) {
#ifdef __CUDA_ARCH__
  return rsqrtf(x);
#else
  return 1 / std::sqrt(x);
#endif
}

struct NestedRoot {
  static constexpr const char* name = "nested-root";
  static constexpr int dimensions = 1;

  template <class Real>
  __host__ __device__ Real operator()(const Real* x) const {
    return std::sqrt(x[0] + std::sqrt(x[0]));
  }

  static long double antiderivative(long double x) {
    const long double t = std::sqrt(x);
    const long double f = std::sqrt(x + t);
    return f * f * f * 2 / 3 - (2 * t + 1) * f / 4 + std::asinh(std::sqrt(t)) / 4;
  }

  // For `importance`. The function is nearly proportional to x^(1/3), so draw x with that density.
  // That is x = to * v^(3/4) for a uniform v, and two square roots give the power.
  struct Density {
    float to;
    float low;    // the v at which x is `from`
    float width;  // 1 - low, computed so that a narrow interval loses no digits

    Density(double from, double to)
        : to(static_cast<float>(to)),
          low(static_cast<float>(std::pow(from / to, 4.0 / 3))),
          width(static_cast<float>(-std::expm1(4.0 / 3 * std::log1p((from - to) / to)))) {}

    __host__ __device__ Weighted operator()(float u) const {
      const float v = low + width * u;
      const float x_over_v = to * reciprocal_root(std::sqrt(v));
      return {x_over_v * v, x_over_v * (0.75f * width)};
    }
  };
};

// Its integral counts the samples, so it shows any that were lost or taken twice.
struct One {
  static constexpr const char* name = "one";
  static constexpr int dimensions = 1;

  template <class Real>
  __host__ __device__ Real operator()(const Real* /*x*/) const {
    return 1;
  }
  static long double antiderivative(long double x) { return x; }

  struct Density {  // uniform
    float from;
    float width;

    Density(double from, double to)
        : from(static_cast<float>(from)), width(static_cast<float>(to - from)) {}

    __host__ __device__ Weighted operator()(float u) const { return {from + width * u, width}; }
  };
};

// Darts at a quarter of a circle.
struct Pi {
  static constexpr const char* name = "pi";
  static constexpr int dimensions = 2;

  template <class Real>
  __host__ __device__ Real operator()(const Real* x) const {
    return x[0] * x[0] + x[1] * x[1] < 1 ? 4 : 0;
  }
  static long double integral() { return std::numbers::pi_v<long double>; }
};

struct Xy {
  static constexpr const char* name = "xy";
  static constexpr int dimensions = 2;

  template <class Real>
  __host__ __device__ Real operator()(const Real* x) const {
    return x[0] * x[1];
  }
  static long double integral() { return 0.25; }
};

struct Gauss3d {
  static constexpr const char* name = "gauss3d";
  static constexpr int dimensions = 3;

  template <class Real>
  __host__ __device__ Real operator()(const Real* x) const {
    return std::exp(-(x[0] * x[0] + x[1] * x[1] + x[2] * x[2]));
  }
  static long double integral() {
    return std::pow(std::sqrt(Pi::integral()) / 2 * std::erf(1.0L), 3);
  }
};

using Integrand = std::variant<NestedRoot, One, Pi, Xy, Gauss3d>;
