#include <numeric>

#include "tools/harness/exercise_values.hpp"

void prefix_sum(const int* x, std::size_t n, int* sums);

// Two levels of blocks of 1024 threads, with two elements each, reach 4,194,304.
lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

lab::Verdict lab::check_answer(Attempt& attempt) {
  const std::size_t n = attempt.n;
  // Early sums have either sign. Later ones are too large for a float to hold exactly.
  const auto x_at = [&](std::size_t i) { return attempt.number(i, 100) - (i < 2000 ? 55 : 30); };
  const auto x = device_array<int>(n, x_at);
  const auto sums = device_array<int>(n);
  poison(sums.get(), n);
  attempt.run([&] { prefix_sum(x.get(), n, sums.get()); });

  std::vector<int> expected(n);
  for (std::size_t i = 0; i < n; ++i) expected[i] = x_at(i);
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  Verdict verdict = compare(
      sums.get(), n, [&](std::size_t i) { return expected[i]; },
      [&](std::size_t i) {
        return text("x[i] = ", x_at(i), " and those before it add up to ", expected[i] - x_at(i));
      });
  if (verdict.outcome == Outcome::right && first_unexpected(x.get(), n, x_at).first < n) {
    return wrong("the sums are right, but x was overwritten");
  }
  return verdict;
}
