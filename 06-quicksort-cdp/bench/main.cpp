// Every step beside CUB's sorts and std::sort, on a choice of keys.
#include <algorithm>

#include "keys.hpp"
#include "launch_costs.hpp"
#include "steps.hpp"
#include "tools/harness/arrays.hpp"
#include "tools/harness/lesson.hpp"

namespace {

template <class Key>
struct Problem {
  Job<Key> job;
  const Key* input;  // on the device, like job.keys, which every run starts as a copy of it
  std::vector<Key> reference;

  [[nodiscard]] lab::Verdict compare(const Key* keys) const {
    return lab::compare(keys, job.n, [&](std::size_t i) { return reference[i]; });
  }
};

template <class Key, const Key* (*sort)(const Job<Key>&)>
void on_device(lab::Lesson& lesson, const lab::Step& step, const Problem<Key>& problem) {
  const Job<Key>& job = problem.job;
  const Key* sorted = job.keys;
  const auto restore = [&] {
    CUDA_CHECK(cudaMemcpy(job.keys, problem.input, job.n * sizeof(Key), cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cudaMemset(job.status, 0, sizeof(Status)));
    lab::poison(static_cast<char*>(job.scratch), job.scratch_bytes);
  };
  const auto check = [&] {
    const Status status = lab::fetch(job.status);
    if (status == Status::sorted) return problem.compare(sorted);
    const std::string advice = status == Status::launch_failed ? "; raise --pool" : "";
    return lab::wrong(describe(status) + advice);
  };
  lesson.measure(step, {.prepare = restore,
                        .run = [&] { sorted = sort(job); },
                        .check = check,
                        .against = {"cub-merge"}});
}

template <class Key>
void std_sort(lab::Lesson& lesson, const lab::Step& step, const Problem<Key>& problem) {
  std::vector<Key> keys(problem.job.n);
  const auto restore = [&] {
    CUDA_CHECK(
        cudaMemcpy(keys.data(), problem.input, keys.size() * sizeof(Key), cudaMemcpyDeviceToHost));
  };
  lesson.measure(step, {.prepare = restore,
                        .run = [&] { std::sort(keys.begin(), keys.end()); },
                        .check = [&] { return problem.compare(keys.data()); },
                        .clock = lab::wall_ms,
                        .against = {"cub-merge"}});
}

template <class Key>
struct Step : lab::Step {
  void (*measure)(lab::Lesson&, const lab::Step&, const Problem<Key>&);
};

const std::uint64_t slow_beyond = lab::default_size(max_keys, 1 << 25);

template <class Key>
const Step<Key> steps[] = {
    {{"plain-recursive", "one thread partitions, and launches a kernel for each half",
      lab::Role::step, 1 << 16},
     on_device<Key, Steps<Key>::plain_recursive>},
    {{"device-levels", "a block for each range, launched from the device", lab::Role::step,
      1 << 24},
     on_device<Key, Steps<Key>::device_levels>},
    {{"host-levels", "the same, launched from the host", lab::Role::step, 1 << 24},
     on_device<Key, Steps<Key>::host_levels>},
    {{"recursive", "one thread partitions, and launches only for long ranges", lab::Role::step,
      max_keys_for_recursive},
     on_device<Key, Steps<Key>::recursive>},
    {{"parallel-partition", "the grid partitions, launched from the device", lab::Role::step,
      slow_beyond},
     on_device<Key, Steps<Key>::parallel_partition>},
    {{"iterative", "the same, launched from the host", lab::Role::step, slow_beyond},
     on_device<Key, Steps<Key>::iterative>},
    {{"multi-pivot", "up to 255 pivots in a pass", lab::Role::step, slow_beyond},
     on_device<Key, Steps<Key>::multi_pivot>},
    {{"cub-merge", "cub::DeviceMergeSort", lab::Role::baseline},
     on_device<Key, sort_cub_merge<Key>>},
    {{"cub-radix", "cub::DeviceRadixSort, which looks at bits and does not compare",
      lab::Role::baseline},
     on_device<Key, sort_cub_radix<Key>>},
    {{"std-sort", "std::sort, on one core of the host", lab::Role::baseline, 1 << 27},
     std_sort<Key>},
};

template <class Key>
void measure_all(lab::Lesson& lesson, unsigned n, const std::string& distribution, Pivots pivots) {
  std::vector<Key> reference = make_keys<Key>(distribution, n, lesson.seed);
  const auto input = lab::device_array<Key>(n);
  CUDA_CHECK(cudaMemcpy(input.get(), reference.data(), n * sizeof(Key), cudaMemcpyHostToDevice));
  sort_reference(reference);

  const auto keys = lab::device_array<Key>(n);
  const auto scratch = lab::device_array<char>(scratch_bytes_for<Key>(n));
  const auto status = lab::device_array<Status>(1);
  const Job<Key> job{keys.get(), n, scratch.get(), scratch_bytes_for<Key>(n), status.get(), pivots};
  const Problem<Key> problem{job, input.get(), std::move(reference)};
  for (const Step<Key>& step : steps<Key>) {
    if (lesson.begin(step)) step.measure(lesson, step, problem);
  }
}

void time_launches(lab::Lesson& lesson) {
  const lab::Phase phases[] = {
      {.name = "1000_from_host", .run = launch_from_host},
      {.name = "1000_from_host_and_waited_for", .run = launch_from_host_and_wait},
      {.name = "1000_fire_and_forget", .run = launch_fire_and_forget},
      {.name = "1000_tail_launches", .run = launch_into_tail},
  };
  for (const lab::Phase& phase : phases) lesson.add_time(phase.name, lesson.time(phase));
  if (lab::emulated()) lesson.remark("The launches ran, but only a GPU can time them.");
}

void run(lab::Lesson& lesson) {
  std::uint64_t n = lab::default_size(max_keys_for_recursive, 1 << 15);
  std::uint64_t pool = 2048;
  std::string type = "u32";
  std::string distribution = "uniform";
  std::string pivots = "sampled";
  bool launch_costs = false;
  lesson.options.count("--n", n, 0, max_keys, "keys");
  lesson.options.choice("--type", type, {"u32", "u64"}, "of the keys");
  lesson.options.choice("--distribution", distribution, distribution_names, "of the keys");
  lesson.options.count("--pool", pool, 1, 1 << 16, "launches from the device that may be pending");
  lesson.options.choice("--pivots", pivots, {"sampled", "worst"},
                        "worst has the tuned steps take the smallest sample");
  lesson.options.toggle("--launch-costs", launch_costs, "also time empty launches of each kind");
  lesson.parse(steps<std::uint32_t>);
  for (const std::string name : {"plain-recursive", "recursive"}) {
    if (lesson.named(name) && n > max_keys_for_recursive) {
      throw lab::BadInput("`" + name +
                          "` sorts at most 2^20 keys: one thread has to read them all");
    }
  }
  // The device holds the input, the keys and the scratch. The host's sort needs a second array.
  const std::size_t bytes = n * (type == "u32" ? 4 : 8);
  lesson.start({n, "keys", bytes / 2 * 7, 2 * bytes});
  if (lesson.options.given("--pool")) {
    CUDA_CHECK(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, pool));
  }

  const auto measure = type == "u32" ? measure_all<std::uint32_t> : measure_all<std::uint64_t>;
  measure(lesson, n, distribution, pivots == "worst" ? Pivots::worst : Pivots::sampled);
  if (launch_costs) time_launches(lesson);
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson("06-quicksort-cdp", "Kernels that launch kernels.", argc, argv, run);
}
