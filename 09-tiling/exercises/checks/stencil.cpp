#include <array>

#include "tools/harness/exercise_shapes.hpp"

void stencil(const float* in, float* out, int width, int height, const float* host_weights);

lab::CheckedSizes lab::checked_sizes() { return past_a_million; }

lab::Verdict lab::check_answer(Attempt& attempt) {
  return check_each(shapes_for(attempt), [&](const Shape& shape) {
    attempt.announce(text("width = ", shape.width, " and height = ", shape.height));
    if (attempt.calls == 0) attempt.elements = shape.pixels();
    std::vector<float> pixels(shape.pixels());
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      pixels[i] = static_cast<float>(attempt.nonzero(i, 99));
    }
    std::array<float, 25> weights{};  // which are new at each call
    for (std::size_t i = 0; i < weights.size(); ++i) {
      weights[i] = static_cast<float>(attempt.nonzero(pixels.size() + 25 * attempt.calls + i, 9));
    }
    const auto in = device_array<float>(pixels.size(), [&](std::size_t i) { return pixels[i]; });
    const auto out = device_array<float>(pixels.size());
    poison(out.get(), pixels.size());
    attempt.run([&] { stencil(in.get(), out.get(), shape.width, shape.height, weights.data()); });

    // The pixel that goes with weight i.
    const auto under = [&](int row, int column, int i) {
      return pixels[std::clamp(row + i / 5 - 2, 0, shape.height - 1) * shape.width +
                    std::clamp(column + i % 5 - 2, 0, shape.width - 1)];
    };
    const auto expected_at = [&](int row, int column) {
      float sum = 0;
      for (int i = 0; i < 25; ++i) sum += weights[i] * under(row, column, i);
      return sum;
    };
    return compare(out.get(), shape, expected_at, [&](int row, int column) {
      const auto in_rows = [](const auto& value_at) {
        std::string rows;
        for (int first = 0; first < 25; first += 5)
          rows += " " + listed(first, first + 5, value_at);
        return rows;
      };
      return text("the patch's rows are", in_rows([&](int i) { return under(row, column, i); }),
                  " and the weights are", in_rows([&](int i) { return weights[i]; }));
    });
  });
}
