#include "reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/check.hpp"
#include "steps/parts/interval.hpp"

namespace {

constexpr double false_alarms = 1e-6;

template <class... Kinds>
std::array<Integrand, sizeof...(Kinds)> one_of_each(std::variant<Kinds...> /*any*/) {
  return {Kinds{}...};
}

std::string name_of(const Integrand& integrand) {
  return std::visit([](auto kind) { return kind.name; }, integrand);
}

// The largest magnitude on a coarse lattice, edges included.
template <class F>
double peak(F f) {
  double largest = 0;
  for (int point = 0; point < 5 * 5 * 5 * 5; ++point) {
    std::array<double, max_dimensions> u{};
    for (int axis = 0, rest = point; axis < max_dimensions; ++axis, rest /= 5) {
      u[axis] = rest % 5 / 4.0;
    }
    largest = std::max(largest, std::abs(f(u.data())));
  }
  return largest;
}

// How far from the truth chance and rounding may have put the estimate.
double allowed_error(const Problem& problem, const Estimate& estimate) {
  const double range =
      std::visit([&](auto f) { return peak(on_unit_cube<double>(f, problem)); }, problem.integrand);

  // A few samples can agree by luck and show no spread at all, which the term in 1/n allows for
  // (Bernstein). Nor may a wide error bar excuse more than any bounded mean can stray (Hoeffding).
  const double surprise = std::log(2 / false_alarms) / static_cast<double>(estimate.samples);
  double sampling = range * std::min(1.0, std::sqrt(2 * surprise));
  if (estimate.freedom > 0) {
    const double t = student_t(false_alarms, estimate.freedom);
    sampling = std::min(sampling, t * estimate.standard_error + 3 * range * surprise);
  }
  if (std::holds_alternative<One>(problem.integrand)) sampling = 0;

  // A claim of more rounding than floats could cause is no excuse either.
  return sampling + std::min(estimate.rounding, 2 * float_rounding * range);
}

}  // namespace

std::vector<std::string> integrand_names() {
  std::vector<std::string> names;
  for (const Integrand& integrand : one_of_each(Integrand{})) names.push_back(name_of(integrand));
  return names;
}

Integrand integrand_named(const std::string& name) {
  const auto all = one_of_each(Integrand{});
  return *std::ranges::find(all, name, name_of);
}

int dimensions_of(const Integrand& integrand) {
  return std::visit([](auto kind) { return kind.dimensions; }, integrand);
}

void require_valid(const Problem& problem) {
  if (problem.from >= problem.to) throw lab::BadInput("--from must be less than --to");
  if (problem.to - problem.from < 0.99e-6 * std::max({1.0, -problem.from, problem.to})) {
    throw lab::BadInput(
        "--from and --to must differ by a millionth, and by a millionth of their size: floats "
        "cannot sample a narrower interval");
  }
  if (!std::isfinite(true_value(problem))) {
    throw lab::BadInput(fmt::format("{} is not defined on all of [{:g}, {:g}]",
                                    name_of(problem.integrand), problem.from, problem.to));
  }
}

double true_value(const Problem& problem) {
  const auto closed_form = [&]<class F>(F /*kind*/) {
    if constexpr (F::dimensions == 1) {
      return F::antiderivative(problem.to) - F::antiderivative(problem.from);
    } else {
      return F::integral();
    }
  };
  return static_cast<double>(std::visit(closed_form, problem.integrand));
}

lab::Verdict check_estimate(const Problem& problem, const Estimate& estimate) {
  const double error = estimate.value - true_value(problem);
  const bool right = std::abs(error) <= allowed_error(problem, estimate) &&
                     (estimate.freedom == 0 || estimate.standard_error >= 0);
  std::string note = fmt::format("{}, error {:.1e}", describe(estimate), std::abs(error));
  if (estimate.samples != problem.n) note += fmt::format(", {} samples", estimate.samples);
  return {right ? lab::Outcome::right : lab::Outcome::wrong,
          note,
          {{"value", estimate.value},
           {"standard_error", estimate.standard_error},
           {"rounding", estimate.rounding},
           {"half_width_95", half_width(estimate, 0.05)},
           {"error", error},
           {"samples", estimate.samples}}};
}

lab::Verdict check_exact(Method& method, std::uint64_t n, std::uint64_t seed) {
  // Every sample is 8, so every sum is a whole number that neither float nor double rounds.
  method.seed(seed);
  const double value = method.integrate({One{}, -2, 6, n, seed}).value;
  if (value == 8) return {};
  return lab::wrong(
      fmt::format("samples were lost or taken twice: 1 integrates to {} on [-2, 6]", value));
}
