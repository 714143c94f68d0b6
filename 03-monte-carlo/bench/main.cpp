// Lesson 03's steps beside the host and the libraries, checked and timed.
#include <fmt/format.h>

#include "accuracy.hpp"
#include "methods.hpp"
#include "reference.hpp"
#include "tools/harness/lesson.hpp"

namespace {

struct Step : lab::Step {
  MakeMethod make;
};

// `planned_n` is the n of the report, which with --error is only a limit.
void measure(lab::Lesson& lesson, const Step& step, const Problem& problem,
             std::uint64_t planned_n) {
  const auto method = step.make(problem.n);
  const lab::Verdict exact = check_exact(*method, problem.n, problem.seed);
  if (exact.outcome == lab::Outcome::wrong) return lesson.record(step, exact);

  Estimate estimate{};
  const auto prepare = [&] {
    estimate.value = NAN;
    method->seed(problem.seed);
  };
  std::vector<lab::Phase> phases;
  if (step.make == per_thread)
    phases.push_back({.name = "seeding", .run = [&] { method->seed(problem.seed); }});
  lab::Row& row = lesson.measure(step, {.prepare = prepare,
                                        .run = [&] { estimate = method->integrate(problem); },
                                        .check = [&] { return check_estimate(problem, estimate); },
                                        .clock = lab::wall_ms,  // until the answer is on the host
                                        .against = {"library"},
                                        .phases = phases});
  // The rate is of the samples that were taken, which may be fewer than n.
  row.per_second *= static_cast<double>(estimate.samples) / static_cast<double>(planned_n);
}

// Measures the step with all the problem's samples or, given an error, with as many as that takes.
void run_step(lab::Lesson& lesson, const Step& step, Problem problem, std::optional<double> error) {
  if (step.make == importance && !has_density(problem.integrand)) {
    return lesson.skip(step, "this integrand supplies no change of variable");
  }
  if (step.make == plain_stratified && dimensions_of(problem.integrand) > 1) {
    return lesson.skip(step, "it is for one dimension");
  }
  const std::uint64_t planned_n = problem.n;
  if (error) {
    const std::optional<std::uint64_t> needed = samples_to_reach(*error, step.make, problem);
    if (!needed) {
      return lesson.skip(
          step, fmt::format("does not reach +- {:g} within {} samples", *error, planned_n));
    }
    problem.n = *needed;
  }
  measure(lesson, step, problem, planned_n);
}

// Past this n, all but `fused` would take minutes.
const std::uint64_t slow = lab::default_size(std::uint64_t{1} << 40, 1 << 28);
// Past this n, a step that does not cut its work into slices could meet the watchdog.
const std::uint64_t one_launch = lab::default_size(1 << 30, 1 << 28);

const Step steps[] = {
    {{"per-thread", "an XORWOW state and a sum for each thread, in double", lab::Role::step, slow},
     per_thread},
    {{"plain-fused", "Philox in registers, float samples", lab::Role::step, one_launch},
     plain_fused},
    {{"plain-stratified", "one sample in each cell of an interval", lab::Role::step, one_launch},
     plain_stratified},
    {{"fused", "xoshiro128+ in registers, float samples, double sums"}, fused},
    {{"stratified", "one sample in each cell, in any dimensions", lab::Role::step, slow},
     stratified},
    {{"importance", "more samples where the function is large", lab::Role::step, slow}, importance},
    {{"sobol", "quasi-random points, randomized", lab::Role::step, slow}, sobol},
    {{"cpu", "plain sampling on all the host's cores", lab::Role::baseline, std::uint64_t{1} << 33},
     on_cpu},
    {{"library", "cuRAND's Philox inside CUB's reduction", lab::Role::baseline, slow},
     with_libraries},
};

void run(lab::Lesson& lesson) {
  Problem problem{.from = 0, .to = 1, .n = lab::default_size(1 << 26, 1 << 16)};
  std::string name = NestedRoot::name;
  lesson.options.count("--n", problem.n, 1, lab::largest_n, "samples");
  lesson.options.choice("--integrand", name, integrand_names(), "the function");
  lesson.options.real("--from", problem.from, -1e9, 1e9, "lower limit, in one dimension");
  lesson.options.real("--to", problem.to, -1e9, 1e9, "upper limit, in one dimension");
  double error = 0;
  lesson.options.real("--error", error, 0, 1e30,
                      "time each step to this 95% interval; --n is then a limit");
  lesson.parse(steps);
  const bool to_an_error = lesson.options.given("--error");
  if (to_an_error && error == 0) throw lab::BadInput("--error must be more than 0");
  if (to_an_error && !lesson.options.given("--n"))
    problem.n = lab::default_size(std::uint64_t{1} << 32, 1 << 18);
  problem.integrand = integrand_named(name);
  problem.seed = lesson.seed;
  if (dimensions_of(problem.integrand) > 1 && (problem.from != 0 || problem.to != 1)) {
    throw lab::BadInput("--from and --to are for one dimension; " + name +
                        " is over the unit cube");
  }
  require_valid(problem);
  lesson.start({problem.n, "samples"});

  for (const Step& step : steps) {
    if (lesson.begin(step))
      run_step(lesson, step, problem, to_an_error ? std::optional(error) : std::nullopt);
  }
  if (to_an_error) {
    lesson.add_field({"target_error", error});
    lesson.remark(
        fmt::format("Each step took the samples that it needed to reach about +- {:g}.", error));
  }
  lesson.add_field({"truth", true_value(problem)});
  lesson.remark(fmt::format(
      "The integral of {} is {:.16g}. Each +- is a 95% interval, and includes rounding.", name,
      true_value(problem)));
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson("03-monte-carlo", "Integration with an honest error bar.", argc, argv,
                         run);
}
