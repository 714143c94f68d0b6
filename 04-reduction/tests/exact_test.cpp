// `exact` against integer arithmetic, on the inputs that rounding gets wrong.
#include <cfloat>
#include <cmath>

#include "reference.hpp"
#include "tools/harness/testing/testing.hpp"

namespace {

float device_sum(void (*step)(const Job&), const ValueAt& value_at, std::size_t n,
                 unsigned blocks) {
  lab::need_device();
  const auto x = lab::device_array<float>(n, value_at);
  const auto sum = lab::device_array<float>(1);
  const auto empty = [](std::size_t) { return 0ULL; };
  const auto partial_sums = lab::device_array<unsigned long long>(blocks, empty);
  step({x.get(), n, sum.get(), nullptr, partial_sums.get(), 256, true, blocks});
  lab::require_right(lab::compare(partial_sums.get(), blocks, empty));  // ready for the next run
  return lab::fetch(sum.get());
}

bool same_bits(float a, float b) {
  return std::bit_cast<unsigned>(a) == std::bit_cast<unsigned>(b) ||
         (std::isnan(a) && std::isnan(b));
}

// The kernel and the lesson's reference must give `expected`, and its negation for the negations.
void require_sum(const std::vector<float>& values, float expected) {
  for (const float sign : {1.0f, -1.0f}) {
    if (sign < 0 && expected == 0) return;
    const ValueAt value_at = [&](std::size_t i) { return sign * values[i]; };
    CAPTURE(sign * expected);
    CHECK(same_bits(device_sum(run_exact, value_at, values.size(), 3), sign * expected));
    CHECK(same_bits(reference_sum(value_at, values.size()).sum, sign * expected));
  }
}

}  // namespace

TEST_CASE("exact survives cancellation") {
  require_sum({1e30f, 1, -1e30f}, 1);
  require_sum({FLT_MAX, FLT_TRUE_MIN, -FLT_MAX}, FLT_TRUE_MIN);
  require_sum({0x1p60f, -0x1p-60f}, 0x1p60f);
}

TEST_CASE("exact breaks ties to even, unless anything at all lies beyond") {
  require_sum({0x1p24f, 1}, 0x1p24f);
  require_sum({0x1p24f, 3}, 0x1p24f + 4);
  require_sum({0x1p24f, 1, FLT_TRUE_MIN}, 0x1p24f + 2);
  require_sum({0x1p24f, 3, -FLT_TRUE_MIN}, 0x1p24f + 2);
}

TEST_CASE("exact breaks seeded ties at every exponent, by a tiny value of either sign") {
  for (int exponent = -120; exponent < 104; ++exponent) {
    // A float whose last bit is worth `unit`, and half of that, which makes a tie.
    const float unit = std::ldexp(1.0f, exponent);
    const auto units = static_cast<int>((1 << 23) + lab::random_bits(3, exponent) % (1 << 23));
    const float below = unit * static_cast<float>(units);
    const auto distance = static_cast<int>(2 + lab::random_bits(4, exponent) % (exponent + 148));
    const float tiny = std::ldexp(unit, -distance);
    const bool up = lab::random_bits(5, exponent) % 2 == 0;
    CAPTURE(exponent);
    require_sum({below, unit / 2, up ? tiny : -tiny}, up ? below + unit : below);
  }
}

TEST_CASE("exact carries special values from block to block, and forgets them afterwards") {
  std::vector<float> values(9000, -0.0f);  // three blocks
  require_sum(values, -0.0f);
  values.back() = INFINITY;
  require_sum(values, INFINITY);
  values.front() = -INFINITY;
  require_sum(values, NAN);
  values.front() = 3;
  values.back() = -3;
  require_sum(values, 0);
}

TEST_CASE("exact keeps subnormals and the sign of zero") {
  require_sum({FLT_TRUE_MIN, FLT_TRUE_MIN}, 2 * FLT_TRUE_MIN);
  require_sum({FLT_MIN, -FLT_TRUE_MIN}, FLT_MIN - FLT_TRUE_MIN);
  require_sum({}, 0);
  require_sum({-1, 1}, 0);
  require_sum({-0.0f, 0.0f}, 0);
  require_sum({-0.0f, -0.0f}, -0.0f);
}

TEST_CASE("exact follows IEEE on overflow, infinities and NaN") {
  require_sum({FLT_MAX, FLT_MAX, -FLT_MAX}, FLT_MAX);
  require_sum({FLT_MAX, 0x1p103f}, INFINITY);
  require_sum({FLT_MAX, 0x1p103f, -1}, FLT_MAX);
  require_sum({INFINITY, -FLT_MAX, -FLT_MAX}, INFINITY);
  require_sum({INFINITY, -INFINITY}, NAN);
  require_sum({1, NAN}, NAN);
}

TEST_CASE("exact equals a 128-bit sum for seeded data in every range and on any grid") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const std::size_t n = 1 + lab::random_bits(seed, 0) % 9000;
    const int lowest = static_cast<int>(1 + seed * 3);
    const ValueAt value_at = [&](std::size_t i) {
      return any_float(lab::random_bits(seed, i + 1), lowest, 60);
    };
    __int128 units = 0;
    for (std::size_t i = 0; i < n; ++i) {
      units += static_cast<__int128>(std::ldexp(double{value_at(i)}, 150 - lowest));
    }
    const float expected = std::ldexp(static_cast<float>(units), lowest - 150);
    CAPTURE(seed);
    CHECK(device_sum(run_exact, value_at, n, 1 + seed % 3) == expected);
    CHECK(reference_sum(value_at, n).sum == expected);
  }
}

TEST_CASE("exact flushes its bins in time when one block adds 2^25 values") {
  // The top of a bin and its last bit, 2^17 times for each thread: that needs 56 bits. The second
  // half takes the large values away again, which lays the small ones bare.
  constexpr std::size_t n = 1 << 25;
  const ValueAt value_at = [](std::size_t i) {
    if (i % 4 == 0) return 0x1.000002p1f;
    return i < n / 2 ? 0x1.fffffep16f : -0x1.fffffep16f;
  };
  CHECK(device_sum(run_exact, value_at, n, 1) == 0x1.000002p24f);
}

TEST_CASE("single-pass gives the same bits on every run") {
  const ValueAt value_at = data_named("cancelling", 300'007, 1);
  const float first = device_sum(run_single_pass, value_at, 300'007, 64);
  for (int run = 0; run < 5; ++run) {
    CHECK(same_bits(device_sum(run_single_pass, value_at, 300'007, 64), first));
  }
}

TEST_CASE("single-pass stays within its bound where every float addition rounds the same way") {
  // Thread 0's sum starts at 1, and loses each of the small values that follow.
  constexpr std::size_t n = 40 * 4096;
  const ValueAt value_at = [](std::size_t i) {
    return i == 0 ? 1 : (i % 4096 == 0 ? 0x1p-24f : 0);
  };
  const Job job{.n = n, .threads = 256, .threads_were_chosen = true, .block_limit = 1};
  const float sum = device_sum(run_single_pass, value_at, n, job.block_limit);
  const Reference reference = reference_sum(value_at, n);
  CHECK(judge(sum, reference, rounding_of_single_pass(job)).outcome == lab::Outcome::right);
  CHECK(judge(sum, reference, rounding_in_double(job)).outcome == lab::Outcome::wrong);
}

TEST_CASE("the exactness input has no zeros, and its partial sums stay far below 2^24") {
  for (const std::size_t n : {1ULL, 33ULL, 1ULL << 20, (1ULL << 32) + 1001, 1ULL << 40}) {
    const ValueAt value_at = exactly_summable(n, n);
    // The last values, so that the indices pass 32 bits. A sum grows as the root of its length.
    const std::size_t count = std::min<std::size_t>(n, 1 << 20);
    const double limit = 0x1p23 * std::sqrt(static_cast<double>(count) / static_cast<double>(n));
    double sum = 0;
    double largest_sum = 0;
    bool whole_and_not_zero = true;
    for (std::size_t i = n - count; i < n; ++i) {
      const float value = value_at(i);
      whole_and_not_zero = whole_and_not_zero && value != 0 && value == std::trunc(value);
      sum += value;
      largest_sum = std::max(largest_sum, std::abs(sum));
    }
    CAPTURE(n);
    CHECK(whole_and_not_zero);
    CHECK(largest_sum < limit);
  }
}

TEST_CASE("the judge refuses an error past the bound, and calls no vacuous bound right") {
  const Reference reference{100, 100, false};
  const Rounding ten_additions{10, 0x1p-24};
  CHECK(judge(100.00001f, reference, ten_additions).outcome == lab::Outcome::right);
  CHECK(judge(100.001f, reference, ten_additions).outcome == lab::Outcome::wrong);
  CHECK(judge(NAN, reference, ten_additions).outcome == lab::Outcome::wrong);
  CHECK(judge(100.00001f, {100, 100, true}, ten_additions).outcome == lab::Outcome::wrong);
  CHECK(judge(100, {100, 1e30, false}, ten_additions).outcome == lab::Outcome::inconclusive);
}
