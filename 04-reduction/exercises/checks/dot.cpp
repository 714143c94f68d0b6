#include "tools/harness/exercise_values.hpp"

void dot(const float* x, const float* y, std::size_t n, float* result);

lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

lab::Verdict lab::check_answer(Attempt& attempt) {
  const std::size_t n = attempt.n;
  // No product is 0. Their mean is about 0.3, so a missing share shows, and every sum is exact.
  const auto x_at = [&](std::size_t i) { return static_cast<float>(attempt.nonzero(i, 3)); };
  const auto y_at = [&](std::size_t i) {
    return i % 16 == 5 ? x_at(i) : static_cast<float>(attempt.nonzero(n + i, 3));
  };
  const auto x = device_array<float>(n, x_at);
  const auto y = device_array<float>(n, y_at);
  const auto result = device_array<float>(1);
  poison(result.get(), 1);
  attempt.run([&] { dot(x.get(), y.get(), n, result.get()); });
  double expected = 0;
  for (std::size_t i = 0; i < n; ++i) expected += x_at(i) * y_at(i);
  return where(compare_value<double>(fetch(result.get()), expected),
               text("x = ", listed(0, n, x_at), " and y = ", listed(0, n, y_at)));
}
