// Every step beside the same work from C++, on the host's cores and by cuBLAS: checked, then timed.
#include "runner.hpp"
#include "tools/harness/lesson.hpp"

namespace {

// Steps of one group are close in speed, so they take turns while they are timed.
enum class Group : std::uint8_t { copying, on_device, on_host };

struct Step : lab::Step {
  Runner (*make_runner)(Job&);
  Group group;
  Precision precision = Precision::in_double;
};

Step cublas_step() {
  lab::Step step{"cublas", "cuBLAS, on arrays that stay on the device", lab::Role::baseline};
#ifdef LAB_HAS_CUBLAS
  return {step, cublas_runner, Group::on_device, Precision::in_float};
#else
  step.missing = "cuBLAS is not installed";
  return {step, [](Job&) { return Runner{}; }, Group::on_device};
#endif
}

const Step steps[] = {
    {{"one-shot", "sets up and allocates at every call"}, one_shot_runner, Group::copying},
    {{"handle", "keeps its buffers and its stream"}, handle_runner, Group::copying},
    {{"resident", "keeps the arrays on the device"}, resident_runner, Group::on_device},
    {{"fused", "one kernel for both calls"}, fused_runner, Group::on_device},
    {{"direct", "the work of `handle`, from C++", lab::Role::baseline},
     direct_runner,
     Group::copying},
    {{"cpu", "vector instructions on all the host's cores", lab::Role::baseline},
     cpu_runner,
     Group::on_host},
    {{"cpu-fused", "the same, with one loop for both calls", lab::Role::baseline},
     cpu_fused_runner,
     Group::on_host},
    cublas_step(),
};

lab::Trial trial_for(const Step& step, Job& job) {
  const Runner runner = step.make_runner(job);
  const auto prepare = [runner, &job] {
    job.prepare();
    runner.upload();
  };
  const auto check = [runner, &job, precision = step.precision] {
    runner.download();
    return job.check(precision);
  };
  return {.prepare = prepare,
          .run = runner.run,
          .check = check,
          .clock = lab::wall_ms,
          .against = {"cpu", "cpu-fused", step.group == Group::on_device ? "cublas" : "direct"}};
}

// The chosen steps that are right on whole numbers. The others go into the report as wrong.
std::vector<Step> right_on_whole_numbers(lab::Lesson& lesson, std::size_t n) {
  Job job(n, lesson.seed, Input::whole_numbers);
  std::vector<Step> right;
  for (const Step& step : steps) {
    if (!lesson.begin(step)) continue;
    const lab::Trial trial = trial_for(step, job);
    trial.prepare();
    trial.run();
    const lab::Verdict verdict = trial.check();
    if (verdict.outcome == lab::Outcome::right) {
      right.push_back(step);
    } else {
      lesson.record(step, verdict);
    }
  }
  return right;
}

void run(lab::Lesson& lesson) {
  std::uint64_t n = lab::default_size(1 << 22, 1 << 18);
  lesson.options.count("--n", n, 0, lab::largest_n, "elements");
  lesson.parse(steps);
  // On the device, each of the three steps of the largest group holds two arrays.
  lesson.start({n, "elements", 6 * n * sizeof(float), 2 * n * sizeof(float)});

  const std::vector<Step> chosen = right_on_whole_numbers(lesson, n);
  Job job(n, lesson.seed, Input::fractions);
  for (const Group group : {Group::copying, Group::on_device, Group::on_host}) {
    std::vector<lab::Entry> entries;
    for (const Step& step : chosen) {
      if (step.group == group) entries.push_back({step, trial_for(step, job)});
    }
    lesson.measure_in_turns(entries);
  }
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson("08-c-interop", "CUDA behind a C interface.", argc, argv, run);
}
