#include "tools/harness/exercise_values.hpp"

void saxpy(float a, const float* x, float* y, std::size_t n);

// The first exercise is where a grid is most often fixed, or capped at 65,535 blocks of 256.
lab::CheckedSizes lab::checked_sizes() { return {.large = 17'000'000, .most = 36'000'000}; }

lab::Verdict lab::check_answer(Attempt& attempt) {
  const std::size_t n = attempt.n;
  const float a = static_cast<float>(attempt.nonzero(2 * n, 9)) + 0.5f;
  const auto x_at = [&](std::size_t i) { return static_cast<float>(attempt.nonzero(i, 999)) / 2; };
  const auto y_at = [&](std::size_t i) { return x_at(n + i); };
  const auto x = device_array<float>(n, x_at);
  const auto y = device_array<float>(n, y_at);
  attempt.run([&] { saxpy(a, x.get(), y.get(), n); });
  return compare(
      y.get(), n, [&](std::size_t i) { return a * x_at(i) + y_at(i); },
      [&](std::size_t i) { return text("a = ", a, ", x[i] = ", x_at(i), ", y[i] was ", y_at(i)); });
}
