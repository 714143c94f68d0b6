#include "shape.hpp"
#include "tools/harness/exercise_shapes.hpp"

void blur(const int* in, int* out, int width, int height);

lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

lab::Verdict lab::check_answer(Attempt& attempt) {
  return check_each(shapes_for(attempt), [&](const Shape& shape) {
    attempt.announce(text("width = ", shape.width, " and height = ", shape.height));
    if (attempt.calls == 0) attempt.elements = shape.pixels();
    const auto grey = [&](std::size_t i) { return attempt.number(i, 256); };
    const auto in = device_array<int>(shape.pixels(), grey);
    const auto out = device_array<int>(shape.pixels());
    poison(out.get(), shape.pixels());
    attempt.run([&] { blur(in.get(), out.get(), shape.width, shape.height); });

    // Calls `take(begin, end)` with the indices of each row of a pixel's patch.
    const auto visit_patch = [&](int row, int column, const auto& take) {
      for (int y = std::max(row - 1, 0); y < std::min(row + 2, shape.height); ++y) {
        take(y * shape.width + std::max(column - 1, 0),
             y * shape.width + std::min(column + 2, shape.width));
      }
    };
    const auto expected_at = [&](int row, int column) {
      int sum = 0;
      int count = 0;
      visit_patch(row, column, [&](int begin, int end) {
        for (int i = begin; i < end; ++i) sum += grey(i);
        count += end - begin;
      });
      return sum / std::max(count, 1);
    };
    return compare(out.get(), shape, expected_at, [&](int row, int column) {
      std::string patch = "the patch's rows are";
      visit_patch(row, column,
                  [&](int begin, int end) { patch += " " + listed(begin, end, grey); });
      return patch;
    });
  });
}
