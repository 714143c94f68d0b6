#include "reference.hpp"

#include <algorithm>
#include <array>

#include "common/check.hpp"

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
double peak(const Problem& problem) {
  return with_integrand<double>(problem, [](auto f) {
    double largest = 0;
    for (int point = 0; point < 5 * 5 * 5 * 5; ++point) {
      std::array<double, most_dimensions> u{};
      for (int axis = 0, rest = point; axis < most_dimensions; ++axis, rest /= 5) {
        u[axis] = rest % 5 / 4.0;
      }
      largest = std::max(largest, std::abs(f(u.data())));
    }
    return largest;
  });
}

// With t = sqrt(freedom) tan(angle), the angle's density is proportional to cos^(freedom - 1).
double area_beyond(double angle, double freedom) {
  constexpr int strips = 2000;
  const double width = (std::numbers::pi / 2 - angle) / strips;
  double area = 0;
  for (int i = 0; i < strips; ++i) {
    area += std::pow(std::cos(angle + (i + 0.5) * width), freedom - 1);
  }
  return area * width;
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

void require_sound(const Problem& problem) {
  if (problem.from >= problem.to) throw lab::BadInput("--from must be less than --to");
  if (problem.to - problem.from < 0.99e-6 * std::max({1.0, -problem.from, problem.to})) {
    throw lab::BadInput(
        "--from and --to must differ by a millionth, and by a millionth of their size: floats "
        "cannot sample a narrower interval");
  }
  if (!std::isfinite(true_value(problem))) {
    throw lab::BadInput(lab::format("%s is not defined on all of [%g, %g]",
                                    name_of(problem.integrand).c_str(), problem.from, problem.to));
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

double student_t(double chance, double freedom) {
  freedom = std::min(freedom, 1e4);  // by then it is normal, to four digits
  const double wanted = chance * area_beyond(0, freedom);
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int halving = 0; halving < 32; ++halving) {
    const double middle = (low + high) / 2;
    (area_beyond(middle, freedom) > wanted ? low : high) = middle;
  }
  return std::sqrt(freedom) * std::tan(low);
}

lab::Verdict judge(const Problem& problem, const Estimate& estimate, double rounding) {
  const double truth = true_value(problem);
  const double error = estimate.value - truth;
  const bool has_bar = estimate.freedom > 0;
  const double half_width =
      has_bar ? student_t(0.05, estimate.freedom) * estimate.standard_error : NAN;

  // A few samples can agree by luck and show no spread at all, which the term in 1/n allows for
  // (Bernstein). Nor may a wide error bar excuse more than any bounded mean can stray (Hoeffding).
  const double range = peak(problem);
  const double surprise = std::log(2 / false_alarms) / static_cast<double>(estimate.samples);
  double allowed = range * std::min(1.0, std::sqrt(2 * surprise));
  if (has_bar) {
    allowed =
        std::min(allowed, student_t(false_alarms, estimate.freedom) * estimate.standard_error +
                              3 * range * surprise);
  }
  if (std::holds_alternative<One>(problem.integrand)) allowed = 0;
  const bool right =
      std::abs(error) <= allowed + rounding * range && (!has_bar || estimate.standard_error >= 0);

  return {
      right ? lab::Outcome::right : lab::Outcome::wrong,
      lab::format("%.13g +- %.1e, error %.1e", estimate.value, half_width, std::abs(error)) +
          (estimate.samples == problem.n ? ""
                                         : ", " + std::to_string(estimate.samples) + " samples"),
      {{"value", estimate.value},
       {"standard_error", estimate.standard_error},
       {"half_width_95", half_width},
       {"error", error},
       {"samples", estimate.samples}}};
}
