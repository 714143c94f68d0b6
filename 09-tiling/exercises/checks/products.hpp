// What the checks of the two products share.
#pragma once

#include "tools/harness/exercise_shapes.hpp"

struct Product {
  Shape c;
  int depth;
};

// Here n is about the size of c.
inline std::vector<Product> products_for(const lab::Attempt& attempt) {
  const int n = static_cast<int>(attempt.n);
  std::vector<Product> products;
  for (const Shape& shape : lab::shapes_for(attempt)) {
    const bool is_first = products.empty() && !attempt.is_large;
    products.push_back({shape, is_first ? 1 + std::min(n, 33 + n % 8) : 3});
  }
  if (n == 1) products.push_back({{1, 1}, 1});
  if (n == 1025) products.push_back({{3, 2}, 2063});  // a row that no tile holds whole
  return products;
}

using Multiply = void(const float* a, const float* b, float* c, int rows, int columns, int depth);

// An element of c comes from a row of a, and from either a column or a row of b.
enum class Second { column, row };

inline lab::Verdict check_product(lab::Attempt& attempt, const Product& product, Multiply multiply,
                                  Second second) {
  using namespace lab;
  const int rows = product.c.height;
  const int columns = product.c.width;
  const std::size_t depth = product.depth;
  attempt.announce(text("rows = ", rows, ", columns = ", columns, " and depth = ", depth));
  if (attempt.calls == 0) attempt.elements = product.c.pixels() * depth;
  // The entries of a, and then those of b.
  const std::size_t a_size = rows * depth;
  std::vector<float> entries(a_size + depth * columns);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    entries[i] = static_cast<float>(attempt.nonzero(i, 9));
  }
  const auto a_at = [&](std::size_t i) { return entries[i]; };
  const auto b_at = [&](std::size_t i) { return entries[a_size + i]; };
  const auto a = device_array<float>(a_size, a_at);
  const auto b = device_array<float>(depth * columns, b_at);
  const auto c = device_array<float>(product.c.pixels());
  poison(c.get(), product.c.pixels());
  attempt.run([&] { multiply(a.get(), b.get(), c.get(), rows, columns, product.depth); });

  const auto from_b = [&](int column, std::size_t k) {
    return b_at(second == Second::column ? k * columns + column : column * depth + k);
  };
  const auto expected_at = [&](int row, int column) {
    float sum = 0;
    for (std::size_t k = 0; k < depth; ++k) sum += a_at(row * depth + k) * from_b(column, k);
    return sum;
  };
  return compare(c.get(), product.c, expected_at, [&](int row, int column) {
    return text("that row of a is ", listed(row * depth, (row + 1) * depth, a_at),
                second == Second::column ? " and that column" : text(" and row ", column),
                " of b is ", listed(0, depth, [&](std::size_t k) { return from_b(column, k); }));
  });
}
