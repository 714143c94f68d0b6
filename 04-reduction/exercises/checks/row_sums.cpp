#include "tools/harness/exercise_shapes.hpp"

void row_sums(const int* matrix, int rows, int columns, int* sums);

lab::CheckedSizes lab::checked_sizes() {
  return {.counted = 300'000, .large = 1'100'000, .most = 18'000'000};
}

lab::Verdict lab::check_answer(Attempt& attempt) {
  const int n = static_cast<int>(attempt.n);
  std::vector<Shape> shapes = shapes_for(attempt);
  if (attempt.is_counted) shapes = {{n / 300, 301}};  // rows that keep a whole block busy
  // More rows than a fixed grid has warps, and more columns than it has threads.
  if (attempt.is_large) shapes = {{3, n / 32}, {n / 3, 3}};

  return check_each(shapes, [&](const Shape& shape) {
    const int rows = shape.height;
    const int columns = shape.width;
    attempt.announce(text("rows = ", rows, " and columns = ", columns));
    if (attempt.calls == 0) attempt.elements = shape.pixels();
    // The first of each row is too large for a float to hold exactly.
    const auto value_at = [&](std::size_t i) {
      return attempt.nonzero(i, i % columns == 0 && columns > 100 ? 500'000'000 : 999);
    };
    const auto matrix = device_array<int>(shape.pixels(), value_at);
    const auto sums = device_array<int>(rows);
    poison(sums.get(), rows);
    attempt.run([&] { row_sums(matrix.get(), rows, columns, sums.get()); });
    const auto expected_at = [&](std::size_t row) {
      int sum = 0;
      for (int column = 0; column < columns; ++column) sum += value_at(row * columns + column);
      return sum;
    };
    return compare(sums.get(), rows, expected_at, [&](std::size_t row) {
      return text("row ", row, " is ", listed(row * columns, (row + 1) * columns, value_at));
    });
  });
}
