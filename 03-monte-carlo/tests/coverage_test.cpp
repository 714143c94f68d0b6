// Does the 95% interval hold the truth 19 times in 20? These tests read the interval as it is
// printed, so they also cover the rounding of its digits.
#include <string>

#include "reference.hpp"
#include "steps/parts/interval.hpp"
#include "tools/harness/testing/testing.hpp"

namespace {

bool printed_interval_holds(const Estimate& estimate, double truth) {
  const std::string text = describe(estimate);
  const std::size_t sign = text.find("+-");
  if (sign == std::string::npos) return false;
  return std::abs(std::stod(text) - truth) <= std::stod(text.substr(sign + 2));
}

// For each problem, the number of seeds whose interval held the truth. All have the same n.
std::vector<int> times_held(MakeMethod make, std::vector<Problem> problems, int seeds) {
  const auto method = make(problems.front().n);
  std::vector<int> held(problems.size());
  for (int seed = 0; seed < seeds; ++seed) {
    method->seed(seed);
    for (std::size_t i = 0; i < problems.size(); ++i) {
      problems[i].seed = seed;
      held[i] += printed_interval_holds(method->integrate(problems[i]), true_value(problems[i]));
    }
  }
  return held;
}

// Coverage is hardest with the fewest samples that have an interval.
constexpr std::uint64_t n = min_samples;

// Where sampling is nearly all of the error, the interval must be neither too narrow nor too wide.
void check_unit_cube(MakeMethod make) {
  std::vector<Problem> problems{{NestedRoot{}, 0, 1, n}};
  if (make != importance && make != plain_stratified) {
    problems.insert(problems.end(), {{Pi{}, 0, 1, n}, {Xy{}, 0, 1, n}, {Gauss3d{}, 0, 1, n}});
  }
  const std::vector<int> held = times_held(make, problems, 200);
  for (std::size_t i = 0; i < problems.size(); ++i) {
    CAPTURE(problems[i].integrand.index());
    CHECK(held[i] >= 180);
    CHECK(held[i] <= 198);
  }
}

// Where rounding is much of it, the interval is a bound and may hold every time.
void check_awkward_intervals(MakeMethod make) {
  const std::vector<Problem> problems{
      {NestedRoot{}, 1e6, 1e6 + 1, n},  {NestedRoot{}, 1e9 - 1000, 1e9, n},
      {NestedRoot{}, 0.3, 0.300001, n}, {NestedRoot{}, 12345.678, 12346.789, n},
      {NestedRoot{}, 0, 1e-6, n},       {NestedRoot{}, 0, 1e9, n}};
  const std::vector<int> held = times_held(make, problems, 40);
  for (std::size_t i = 0; i < problems.size(); ++i) {
    CAPTURE(problems[i].from);
    CAPTURE(problems[i].to);
    CHECK(held[i] >= 33);
  }
}

void check_coverage(MakeMethod make) {
  lab::need_device();
  check_unit_cube(make);
  check_awkward_intervals(make);
}

}  // namespace

TEST_CASE("coverage of per-thread") { check_coverage(per_thread); }
TEST_CASE("coverage of plain-fused") { check_coverage(plain_fused); }
TEST_CASE("coverage of plain-stratified") { check_coverage(plain_stratified); }
TEST_CASE("coverage of fused") { check_coverage(fused); }
TEST_CASE("coverage of stratified") { check_coverage(stratified); }
TEST_CASE("coverage of importance") { check_coverage(importance); }
TEST_CASE("coverage of sobol") { check_coverage(sobol); }
TEST_CASE("coverage of cpu") { check_coverage(on_cpu); }
TEST_CASE("coverage of library") { check_coverage(with_libraries); }
