#include <array>

#include "tools/harness/exercise_values.hpp"

void count_values(const int* values, std::size_t n, unsigned* counts);

// It is counted at a size where each thread of a grid that fills a large card has several values.
lab::CheckedSizes lab::checked_sizes() {
  return {.counted = 600'000, .large = 4'300'000, .most = 18'000'000};
}

lab::Verdict lab::check_answer(Attempt& attempt) {
  constexpr int bins = 16;
  const std::size_t n = attempt.n;
  // At these sizes most values are equal, which overflows a narrow counter.
  const bool is_skewed = n == 1024 || attempt.is_large;
  const auto value_at = [&](std::size_t i) {
    return std::min(attempt.number(i, is_skewed ? 20 * bins : bins), bins - 1);
  };
  const auto values = device_array<int>(n, value_at);
  const auto counts = device_array<unsigned>(bins);
  poison(counts.get(), bins);
  attempt.run([&] { count_values(values.get(), n, counts.get()); });
  std::array<unsigned, bins> expected{};
  for (std::size_t i = 0; i < n; ++i) ++expected[value_at(i)];
  return where(compare(counts.get(), bins, [&](std::size_t bin) { return expected[bin]; }),
               text("values = ", listed(0, n, value_at)));
}
