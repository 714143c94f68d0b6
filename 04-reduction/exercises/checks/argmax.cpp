#include <functional>

#include "tools/harness/exercise_values.hpp"

int argmax(const float* x, int n);

lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

namespace {

struct Input {
  const char* name;
  std::function<float(int)> x_at;
};

std::vector<Input> inputs_for(const lab::Attempt& attempt) {
  const int n = static_cast<int>(attempt.n);
  // In (0, 1], with about four copies of each value, so the largest is usually tied.
  const auto tied = [&attempt, values = n / 4 + 1](int i) {
    return static_cast<float>(1 + attempt.number(i, values)) / static_cast<float>(values);
  };
  const Input mixed{"values of both signs", [=](int i) { return 30 - 100 * tied(i); }};
  const Input last{"the largest last", [=](int i) { return i == n - 1 ? 2 : tied(i); }};
  // Only these tie within one thread's share.
  const Input equal{"all equal", [](int) { return 5.0f; }};
  if (attempt.is_large) return {last, equal};
  if (attempt.is_counted) return {mixed, equal};
  return {mixed,
          last,
          equal,
          {"the largest first", [=](int i) { return i == 0 ? 0 : -tied(i); }},
          {"all negative", [=](int i) { return -1 - tied(i); }},
          {"all near the lowest float", [=](int i) { return -1e38f - 2e38f * tied(i); }},
          {"values that differ in their last bits", [=](int i) { return 1 + tied(i) / 4096; }}};
}

}  // namespace

lab::Verdict lab::check_answer(Attempt& attempt) {
  const int n = static_cast<int>(attempt.n);
  return check_each(inputs_for(attempt), [&](const Input& input) {
    attempt.announce(text("n = ", n, ", ", input.name));
    std::vector<float> values(n);
    for (int i = 0; i < n; ++i) values[i] = input.x_at(i);
    const auto x_at = [&](std::size_t i) { return values[i]; };
    const auto x = device_array<float>(n, x_at);
    int index = 0;
    attempt.run([&] { index = argmax(x.get(), n); });

    const auto expected =
        n == 0 ? -1 : static_cast<int>(std::ranges::max_element(values) - values.begin());
    std::string inputs;
    for (const int i : {expected, index}) {
      if (i >= 0 && i < n) inputs += text("x[", i, "] = ", values[i], ", ");
    }
    return where(compare_value(index, expected), text(inputs, "x = ", listed(0, n, x_at)));
  });
}
