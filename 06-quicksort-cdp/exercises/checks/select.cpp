#include <climits>
#include <functional>

#include "tools/harness/exercise_values.hpp"

int select_key(int* keys, int n, int k);

lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

namespace {

struct Input {
  const char* name;
  int k;
  std::function<int(int)> key_at;
};

std::vector<Input> inputs_for(const lab::Attempt& attempt, int n) {
  const int k = attempt.number(n, n);
  const auto repeated = [&attempt, n](int i) { return 3 * attempt.number(i, n / 3 + 1) - n / 2; };
  // Every key that is left out then changes the result.
  const auto small_last = [=](int i) { return repeated(i) - (i > n - 1000 ? 2 * n : 0); };
  if (attempt.is_large) return {{"the smallest keys last", k, small_last}};
  std::vector<Input> inputs{{"keys that repeat", k, repeated}};
  if (n > 2000) return inputs;

  const auto any = [&attempt](int i) {
    if (i % 16 < 2) return i % 16 == 0 ? INT_MAX : INT_MIN;
    return static_cast<int>(lab::random_bits(attempt.seed, i));
  };
  inputs.push_back({"all equal", k, [](int) { return -7; }});
  for (const int place : {0, k, n - 1}) {
    inputs.push_back({"keys from the least int to the greatest", place, any});
  }
  if (n > 100) return inputs;  // a pivot from either end is slow on the rest, but not wrong
  for (int place = 0; place < n; ++place) {
    inputs.push_back({"three different keys", place, [](int i) { return i % 3; }});
  }
  inputs.push_back({"ascending keys", k, [](int i) { return i; }});
  inputs.push_back({"descending keys", k, [](int i) { return -i; }});
  return inputs;
}

}  // namespace

lab::Verdict lab::check_answer(Attempt& attempt) {
  const int n = static_cast<int>(attempt.n) + 1;
  attempt.elements = n;
  return check_each(inputs_for(attempt, n), [&](const Input& input) {
    attempt.announce(text("n = ", n, ", k = ", input.k, " and ", input.name));
    std::vector<int> keys(n);
    for (int i = 0; i < n; ++i) keys[i] = input.key_at(i);
    const auto key_at = [&](std::size_t i) { return keys[i]; };
    const std::string inputs = text("keys = ", listed(0, n, key_at));
    const auto on_device = device_array<int>(n, key_at);
    int key = 0;
    attempt.run([&] { key = select_key(on_device.get(), n, input.k); });
    std::ranges::nth_element(keys, keys.begin() + input.k);
    return where(compare_value(key, keys[input.k]), inputs);
  });
}
