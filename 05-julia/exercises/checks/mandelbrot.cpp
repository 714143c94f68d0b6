#include <complex>
#include <iomanip>

#include "shape.hpp"
#include "tools/harness/exercise_shapes.hpp"

void mandelbrot(int* counts, int width, int height, double left, double top, double pixel,
                int max_iterations);

lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

namespace {

struct View {
  Shape shape;
  double left;
  double top;
  double pixel;
  int max_iterations;
};

// In none of them can the way in which an answer rounds its doubles change a count.
std::vector<View> views_for(const lab::Attempt& attempt) {
  std::vector<View> views;
  for (const Shape& shape : lab::shapes_for(attempt)) {
    views.push_back({shape, -1.9 + 0.2 * lab::random_float(attempt.seed, 0),
                     0.9 + 0.2 * lab::random_float(attempt.seed, 1),
                     2.4321 / std::max(shape.width, shape.height),
                     attempt.is_large ? 4 : 12 + attempt.number(2, 8)});
  }
  if (attempt.n == 33) {
    views.push_back({{11, 9}, -2.5, 2, 0.5, 300});  // |z|^2 is exactly 4 at c = -2, 2 and 2i
    views.push_back({{3, 2}, -1, 1, 0.5, 0});
    views.push_back({{8, 1}, -2 - 3.5e-10, 0, 1e-10, 9});  // as floats, all of these are -2
  }
  return views;
}

}  // namespace

lab::Verdict lab::check_answer(Attempt& attempt) {
  return check_each(views_for(attempt), [&](const View& view) {
    const Shape& shape = view.shape;
    attempt.announce(text("width = ", shape.width, " and height = ", shape.height));
    if (attempt.calls == 0) attempt.elements = shape.pixels();
    const auto counts = device_array<int>(shape.pixels());
    poison(counts.get(), shape.pixels());
    attempt.run([&] {
      mandelbrot(counts.get(), shape.width, shape.height, view.left, view.top, view.pixel,
                 view.max_iterations);
    });

    const auto c_at = [&](int row, int column) {
      return std::complex(view.left + column * view.pixel, view.top - row * view.pixel);
    };
    const auto expected_at = [&](int row, int column) {
      int count = 0;
      for (std::complex<double> z = 0; count < view.max_iterations && std::norm(z) <= 4; ++count) {
        z = z * z + c_at(row, column);
      }
      return count;
    };
    return compare(counts.get(), shape, expected_at, [&](int row, int column) {
      return text("c = ", std::setprecision(13), c_at(row, column),
                  " and max_iterations = ", view.max_iterations);
    });
  });
}
