// A product whose every element can be checked exactly, in far less time than it takes to compute.
#pragma once

#include <cstdint>
#include <vector>

#include "common/owners.hpp"
#include "steps.hpp"
#include "tools/harness/verdict.hpp"

// The inputs are random whole numbers, never 0. They are small enough for a half to hold, and for
// no sum of their products to pass 2^24. So nothing rounds, in any order of addition.
class Problem {
 public:
  Problem(Shape shape, std::uint64_t seed);

  static std::size_t device_bytes(Shape shape);

  [[nodiscard]] Job job() const;
  // Fills c and the scratch memory with NaN.
  void poison() const;
  [[nodiscard]] lab::Verdict check() const;

 private:
  [[nodiscard]] std::int64_t a_at(std::size_t index) const;
  [[nodiscard]] std::int64_t b_at(std::size_t index) const;
  [[nodiscard]] std::int64_t value_at(std::uint64_t seed, std::size_t index) const;
  [[nodiscard]] std::uint64_t weight_of(std::size_t column) const;
  [[nodiscard]] lab::Verdict check_row(std::size_t row) const;

  Shape shape_;
  std::uint64_t seed_;
  std::uint64_t largest_;
  lab::DevicePtr<float> a_, b_, c_;
  lab::DevicePtr<__half> half_a_, half_b_;
  lab::DevicePtr<char> scratch_;
  std::vector<std::uint64_t> checksums_;  // of the rows of c
};
