#include "tools/harness/exercise_shapes.hpp"

void transpose(const float* in, float* out, int width, int height);

lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

lab::Verdict lab::check_answer(Attempt& attempt) {
  return check_each(shapes_for(attempt), [&](Shape shape) {
    if (attempt.is_counted) {  // rows then start where sectors do, and none need be wasted
      shape.width -= shape.width % 8;
      shape.height -= shape.height % 8;
    }
    attempt.announce(text("width = ", shape.width, " and height = ", shape.height));
    if (attempt.calls == 0) attempt.elements = shape.pixels();
    const auto value_at = [&](std::size_t i) { return 2 * random_float(attempt.seed, i) - 1; };
    const auto in = device_array<float>(shape.pixels(), value_at);
    const auto out = device_array<float>(shape.pixels());
    poison(out.get(), shape.pixels());
    attempt.run([&] { transpose(in.get(), out.get(), shape.width, shape.height); });
    return compare(
        out.get(), Shape(shape.height, shape.width),
        [&](int row, int column) { return value_at(column * shape.width + row); },
        [&](int row, int column) {
          return text("that place of out should hold row ", column, ", column ", row, " of in");
        });
  });
}
