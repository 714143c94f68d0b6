// Every step beside CUB and the host, on a choice of inputs.
#include <fmt/format.h>

#include <map>
#include <memory>
#include <utility>

#include "reference.hpp"
#include "tools/harness/arrays.hpp"
#include "tools/harness/lesson.hpp"
#include "tools/harness/text.hpp"

namespace {

using Check = std::function<lab::Verdict(float sum)>;

// A trial sets its result to `poison`, adds up job.x, and hands the result to `check`.
template <void (*sum)(const Job&)>
lab::Trial on_device(const Job& job, float poison, const Check& check) {
  return {.prepare = [=] { lab::fill(job.sum, 1, [=](std::size_t) { return poison; }); },
          .run = [=] { sum(job); },
          .check = [=] { return check(lab::fetch(job.sum)); },
          .bytes = static_cast<double>(job.n * sizeof(float)),
          .against = {"cub"}};
}

lab::Trial on_host(const Job& job, float poison, const Check& check) {
  const auto x = std::make_shared<std::vector<float>>(job.n);
  const auto sum = std::make_shared<float>();
  CUDA_CHECK(cudaMemcpy(x->data(), job.x, job.n * sizeof(float), cudaMemcpyDeviceToHost));
  return {.prepare = [=] { *sum = poison; },
          .run = [=] { *sum = sum_on_cpu(x->data(), x->size()); },
          .check = [=] { return check(*sum); },
          .clock = lab::wall_ms,
          .against = {"cub"}};
}

struct Step : lab::Step {
  lab::Trial (*trial)(const Job&, float poison, const Check&);
  Rounding (*rounding)(const Job&);
};

const Step steps[] = {
    {{"atomic", "every thread adds to one total"}, on_device<run_atomic>, rounding_of_atomic},
    {{"two-level", "partial sums, then their sum"},
     on_device<run_two_level>,
     rounding_of_two_level},
    {{"shared-tree", "each block folds its sums in shared memory"},
     on_device<run_shared_tree>,
     rounding_of_tree},
    {{"shuffle", "each warp folds its sums in registers"},
     on_device<run_shuffle>,
     rounding_of_tree},
    {{"single-pass", "wide loads, short sums, one launch"},
     on_device<run_single_pass>,
     rounding_of_single_pass},
    {{"exact", "the correctly rounded sum"}, on_device<run_exact>, no_rounding},
    {{"cub", "cub::DeviceReduce::Sum", lab::Role::baseline}, on_device<run_cub>, rounding_of_cub},
    {{.name = "cub-reproducible",
      .idea = "the same, with the same bits on every GPU",
      .role = lab::Role::baseline,
      .missing = why_no_cub_reproducible()},
     on_device<run_cub_reproducible>,
     rounding_of_cub},
    {{"cpu", "all the host's cores, in double", lab::Role::baseline}, on_host, rounding_in_double},
};

// CCCL 3.1's reproducible sum takes only a 32-bit count.
bool can_count(const Step& step, const Job& job) {
  return step.trial != on_device<run_cub_reproducible> || std::in_range<int>(job.n);
}

// An error bound can be wide enough to hide lost values. So each step that is to run first adds up
// an input of the same size, with the same launches, on which it must be exact.
std::map<std::string, lab::Verdict> check_exactness(const lab::Lesson& lesson, const Job& job,
                                                    float* x) {
  const ValueAt value_at = exactly_summable(job.n, lesson.seed);
  const float expected = reference_sum(value_at, job.n).sum;
  lab::fill(x, job.n, value_at);
  std::map<std::string, lab::Verdict> verdicts;
  for (const Step& step : steps) {
    if (!step.missing.empty() || !lesson.wanted(step, job.n) || !can_count(step, job)) continue;
    const lab::Trial trial =
        step.trial(job, NAN, [=](float sum) { return lab::compare_value(sum, expected); });
    trial.prepare();
    trial.run();
    verdicts[step.name] = trial.check();
  }
  return verdicts;
}

void measure(lab::Lesson& lesson, const Step& step, const Job& job, const Reference& reference,
             const lab::Verdict& exactness) {
  // The library has faults of its own, which baselines/cub_reproducible.cu describes. They are
  // shown, but do not fail the run.
  const bool reproducible_cub = step.trial == on_device<run_cub_reproducible>;
  if (reproducible_cub && !std::isfinite(reference.sum)) {
    return lesson.skip(step, "it does not handle infinities or NaN");
  }
  if (!can_count(step, job)) return lesson.skip(step, "it takes fewer than 2^31 values");
  const auto check = [&](float sum) {
    lab::Verdict verdict = judge(sum, reference, step.rounding(job));
    if (exactness.outcome == lab::Outcome::wrong) {
      verdict.outcome = lab::Outcome::wrong;
      verdict.note = "on whole numbers that add up exactly: " + exactness.note;
    }
    if (reproducible_cub && verdict.outcome == lab::Outcome::wrong) {
      verdict.outcome = lab::Outcome::inconclusive;
      verdict.note += ": CUB's result is WRONG, so only its time counts";
    }
    return verdict;
  };
  // NaN is the usual poison, but is the right answer to some inputs.
  lesson.measure(step, step.trial(job, std::isnan(reference.sum) ? 0.0f : NAN, check));
}

void run(lab::Lesson& lesson) {
  std::uint64_t n =
      lab::default_size(1 << 23, 1 << 18);  // any more is beyond the range of `atomic`
  std::uint64_t threads = max_threads;
  std::uint64_t blocks = max_blocks;
  std::string data = "uniform";
  std::string listed;
  lesson.options.count("--n", n, 0, lab::largest_n, "values");
  lesson.options.choice("--data", data, data_names, "what to add up");
  lesson.options.text("--values", listed, "add up these instead, such as 1e30,1,-1e30");
  lesson.options.count("--threads", threads, 32, max_threads,
                       "threads in a block: a multiple of 32");
  lesson.options.count("--blocks", blocks, 1, max_blocks, "most blocks in the grid");
  lesson.parse(steps);
  if (threads % 32 != 0) throw lab::BadInput("--threads must be a multiple of 32");

  ValueAt value_at = data_named(data, n, lesson.seed);
  if (lesson.options.given("--values")) {
    if (lesson.options.given("--n") || lesson.options.given("--data")) {
      throw lab::BadInput("--values gives the whole input, so it cannot go with --n or --data");
    }
    const std::vector<float> values = lab::parse_reals<float>("--values", listed);
    n = values.size();
    value_at = [values](std::size_t i) { return values[i]; };
  }
  lesson.start({n, "floats", n * sizeof(float), lesson.wanted("cpu", n) ? n * sizeof(float) : 0});

  const auto x = lab::device_array<float>(n);
  const auto sum = lab::device_array<float>(1);
  const auto scratch = lab::device_array<float>(scratch_bytes / sizeof(float));
  const auto partial_sums =
      lab::device_array<unsigned long long>(max_blocks, [](std::size_t) { return 0ULL; });
  const Job job{.x = x.get(),
                .n = n,
                .sum = sum.get(),
                .scratch = scratch.get(),
                .partial_sums = partial_sums.get(),
                .threads = static_cast<unsigned>(threads),
                .threads_were_chosen = lesson.options.given("--threads"),
                .block_limit = static_cast<unsigned>(blocks)};
  const auto exactness = check_exactness(lesson, job, x.get());

  lab::fill(x.get(), n, value_at);
  const Reference reference = reference_sum(value_at, n);
  for (const Step& step : steps) {
    if (lesson.begin(step)) measure(lesson, step, job, reference, exactness.at(step.name));
  }
  lesson.add_field({"truth", reference.sum});
  lesson.remark(fmt::format("The correctly rounded sum is {:.9g}.", reference.sum));
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson("04-reduction", "Adding a billion numbers, fast and right.", argc, argv,
                         run);
}
