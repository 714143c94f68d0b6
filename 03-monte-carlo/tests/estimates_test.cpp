#include "common/inputs.hpp"
#include "reference.hpp"
#include "steps/parts/interval.hpp"
#include "tools/harness/testing/testing.hpp"

namespace {

// A method whose kernel takes `extra` samples more than the host divides by.
class Miscounting : public Method {
 public:
  explicit Miscounting(int extra) : extra_(extra) {}

  Estimate integrate(const Problem& problem) override {
    const double sample = problem.to - problem.from;
    const Sums sums{sample * (static_cast<double>(problem.n) + extra_), 0};
    return estimate_from(sums, sample, problem.n, float_rounding);
  }

 private:
  int extra_;
};

}  // namespace

TEST_CASE("Student's t agrees with the tables") {
  CHECK(student_t(0.05, 1) == doctest::Approx(12.706).epsilon(1e-4));
  CHECK(student_t(0.05, 3) == doctest::Approx(3.1824).epsilon(1e-4));
  CHECK(student_t(0.05, 31) == doctest::Approx(2.0395).epsilon(1e-4));
  CHECK(student_t(0.05, 1e9) == doctest::Approx(1.9600).epsilon(2e-4));
}

TEST_CASE("the closed forms agree with known values and with quadrature") {
  CHECK(true_value({NestedRoot{}, 0, 1}) == doctest::Approx(1.0453013081391912).epsilon(1e-15));
  CHECK(true_value({Gauss3d{}, 0, 1}) == doctest::Approx(0.4165383858866).epsilon(1e-12));
  for (int i = 0; i < 20; ++i) {
    const double from = 0.1 + 50 * lab::random_float(1, i);
    const double to = from + 3 * lab::random_float(2, i);
    double sum = 0;
    for (int strip = 0; strip < 10000; ++strip) {
      const double x = from + (to - from) * (strip + 0.5) / 10000;
      sum += NestedRoot{}(&x) * (to - from) / 10000;
    }
    CHECK(true_value({NestedRoot{}, from, to}) == doctest::Approx(sum).epsilon(1e-8));
  }
}

TEST_CASE("the check refuses a biased estimate, a NaN and an excuse of an error bar") {
  const Problem problem{Xy{}, 0, 1, 1 << 20, 1};
  const auto outcome = [&](double value, double standard_error, double rounding = 0) {
    return check_estimate(problem, {value, standard_error, 1e6, problem.n, rounding}).outcome;
  };
  CHECK(outcome(0.2504, 2e-4) == lab::Outcome::right);
  CHECK(outcome(0.252, 2e-4) == lab::Outcome::wrong);
  CHECK(outcome(NAN, 2e-4) == lab::Outcome::wrong);
  CHECK(outcome(0.25, NAN) == lab::Outcome::wrong);
  CHECK(outcome(0.252, 2e-4, 1) == lab::Outcome::wrong);
  CHECK(outcome(1.0 / 3, 1) == lab::Outcome::wrong);
}

TEST_CASE("the exact check finds one sample lost or taken twice, among any number") {
  for (const std::uint64_t n : {1ULL, 1000ULL, (1ULL << 44) - 1}) {
    for (const int extra : {-1, 0, 1}) {
      Miscounting method(extra);
      CHECK((check_exact(method, n, 1).outcome == lab::Outcome::right) == (extra == 0));
    }
  }
}

TEST_CASE("there is no interval from few samples, or from a lucky tie") {
  CHECK(describe({4, 0, 9, 10}) == "4, no interval (too few samples)");
  CHECK(describe({3.2, 0.5, 9, 10}) == "3.2, no interval (too few samples)");
  CHECK(describe({3.125, 0, 3, 1024}) == "3.125, no interval (no spread was seen)");
  CHECK(std::isnan(half_width({3.125, 0, 3, 1024}, 0.05)));
}

TEST_CASE("a mean that rounding has moved does not hide a small spread") {
  constexpr std::uint64_t n = 1000;
  const Sums sums{n * (1 + 3e-7), n * 1e-14};  // the samples lie 1e-7 from the typical value, 1
  CHECK(has_interval(estimate_from(sums, 1, n, float_rounding)));
  CHECK(!has_interval(estimate_from({n * 4.0, n * 16.0}, 0, n, float_rounding)));  // all are 4
}

TEST_CASE("printing an interval never narrows it") {
  CHECK(describe({1, 0, 3, 1 << 20, 1.01e-6}) == "1 +- 1.1e-06");
  CHECK(describe({1 + 4e-13, 0, 3, 1 << 20, 1.1e-14}) == "1 +- 5.2e-13");
}
