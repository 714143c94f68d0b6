// The size of a picture or a matrix, for an exercise's check.
#pragma once

#include <cmath>
#include <cstddef>

struct Shape {
  Shape(int width, int height) : width(width), height(height) {}

  // About n pixels, and not square: wide for even n, and tall for odd.
  explicit Shape(std::size_t n) {
    const int root = static_cast<int>(std::sqrt(n));
    (n % 2 == 0 ? width : height) = 3 * root / 2 + 2;
    (n % 2 == 0 ? height : width) = 2 * root / 3 + 1;
  }

  [[nodiscard]] std::size_t pixels() const { return static_cast<std::size_t>(width) * height; }

  int width;
  int height;
};
