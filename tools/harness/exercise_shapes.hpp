// For the check of an exercise on a picture or a matrix, which is stored row after row.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "tools/harness/exercise_values.hpp"
#include "tools/harness/shape.hpp"

namespace lab {

// One has about n elements. The others are those that a two-dimensional grid gets wrong: a
// single row or column, and strips that are longer than a fixed grid's side.
inline std::vector<Shape> shapes_for(const Attempt& attempt) {
  const int n = static_cast<int>(attempt.n);
  if (attempt.is_large) return {{17'011, 3}, {3, 17'011}, Shape(attempt.n)};
  if (n > 0 && n < 2000) return {Shape(attempt.n), {n, 1}, {1, n}};
  return {Shape(attempt.n)};
}

// Right if every element equals expected_at(row, column). `inputs_at(row, column)` says what it is
// made from.
template <class T, class ExpectedAt, class InputsAt>
Verdict compare(const T* matrix, const Shape& shape, const ExpectedAt& expected_at,
                const InputsAt& inputs_at) {
  const auto [i, actual] = first_unexpected(matrix, shape.pixels(), [&](std::size_t i) {
    return expected_at(static_cast<int>(i) / shape.width, static_cast<int>(i) % shape.width);
  });
  if (i == shape.pixels()) return {};
  const auto [row, column] = std::div(static_cast<int>(i), shape.width);
  return where(wrong(text("first wrong at row ", row, ", column ", column, " (index ", i,
                          "): ", describe_difference<T>(actual, expected_at(row, column)))),
               inputs_at(row, column));
}

}  // namespace lab
