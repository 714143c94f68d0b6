#include <cmath>
#include <numbers>

#include "common/grid.hpp"
#include "tools/harness/exercise_values.hpp"

void price_option(std::size_t n, float strike, float volatility, unsigned long long seed,
                  double& price, double& standard_error);

// Seeding cuRAND's default generator takes thousands of instructions, so the counted size is small.
lab::CheckedSizes lab::checked_sizes() {
  return {.counted = 12'000, .large = 1'200'000, .most = 18'000'000};
}

namespace {

using lab::text;
using lab::Verdict;
using lab::wrong;

struct Estimate {
  double price = NAN;
  double error = NAN;
};

struct Option {
  float strike;
  float volatility;

  // Black and Scholes, and the second moment by the same integral.
  [[nodiscard]] Estimate truth(std::size_t n) const {
    const double d = -std::log(strike) / volatility - volatility / 2;
    const auto tail = [&](double power) {
      return std::erfc(-(d + power * volatility) / std::numbers::sqrt2) / 2;
    };
    const double mean = tail(1) - strike * tail(0);
    const double square = std::exp(volatility * volatility) * tail(2) - 2 * strike * tail(1) +
                          strike * strike * tail(0);
    return {mean, std::sqrt((square - mean * mean) / static_cast<double>(n))};
  }

  [[nodiscard]] Estimate answer(lab::Attempt& attempt, std::size_t n, std::uint64_t seed) const {
    Estimate estimate;
    attempt.run([&] { price_option(n, strike, volatility, seed, estimate.price, estimate.error); });
    return estimate;
  }

  // Independent estimates are this close once in 100,000 times.
  [[nodiscard]] bool are_same(const Estimate& a, const Estimate& b, std::size_t n) const {
    return std::abs(a.price - b.price) <= 1e-5 * truth(n).error;
  }
};

Verdict check_statistics(const Estimate& estimate, const Estimate& truth, std::size_t n) {
  const bool is_few = n < 1000;  // then the mean is far from normal, and the spread is a poor guide
  const double tolerance = (is_few ? 20 : 6) * truth.error;
  if (!(std::abs(estimate.price - truth.price) <= tolerance)) {
    return wrong(
        text("expected a price of ", truth.price, " +- ", tolerance, ", got ", estimate.price));
  }
  const double share = 0.02 + 14 / std::sqrt(static_cast<double>(n));
  if (is_few || std::abs(estimate.error / truth.error - 1) <= share) return {};
  return wrong(text("expected a standard error near ", truth.error, ", got ", estimate.error));
}

Verdict check_seed(lab::Attempt& attempt, const Option& option, const Estimate& first) {
  const double again = option.answer(attempt, attempt.n, attempt.seed).price;
  if (!(std::abs(again - first.price) <= 1e-5)) {
    return wrong(text("the same seed gave a price of ", first.price, ", and then ", again));
  }
  const Estimate other = option.answer(attempt, attempt.n, attempt.seed + 1);
  if (other.price != first.price && other.price != again) return {};
  return wrong(text("the seed is ignored: two seeds both gave a price of ", other.price));
}

// If blocks, or the turns of a loop, draw the same numbers, then twice as many change nothing.
Verdict check_independence(lab::Attempt& attempt, const Option& option, std::size_t n) {
  const Estimate some = option.answer(attempt, n, attempt.seed);
  if (!option.are_same(some, option.answer(attempt, 2 * n, attempt.seed), n)) return {};
  return wrong(text("the samples repeat, as they do unless each thread seeds its own subsequence, ",
                    "once: ", n, " of them and ", 2 * n, " both gave a price of ", some.price));
}

}  // namespace

lab::Verdict lab::check_answer(Attempt& attempt) {
  const std::size_t n = attempt.n;
  if (n < 2) return {};
  // With a low strike the mean is large beside the spread, and with a high one half pay nothing.
  const float least_strike = attempt.is_counted || n == 1025 ? 0.6f : 0.9f;
  const Option option{least_strike + 0.1f * random_float(attempt.seed, 0),
                      0.2f + 0.1f * random_float(attempt.seed, 1)};
  const Estimate estimate = option.answer(attempt, n, attempt.seed);
  Verdict verdict = check_statistics(estimate, option.truth(n), n);
  if (verdict.outcome == Outcome::right) {
    const std::size_t full_grid = std::size_t{256} * blocks_for(SIZE_MAX / 2, 256);
    if (n == 33) verdict = check_seed(attempt, option, estimate);
    if (n == 1024) verdict = check_independence(attempt, option, n);
    if (attempt.is_large && n > 3 * full_grid) {
      verdict = check_independence(attempt, option, full_grid);
    }
  }
  return where(verdict, text("strike = ", option.strike, " and volatility = ", option.volatility));
}
