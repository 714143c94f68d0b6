// Every step beside cuBLAS, on matrices of any shape.
#include <fmt/format.h>

#include "problem.hpp"
#include "tools/harness/lesson.hpp"

namespace {

struct Step : lab::Step {
  void (*run)(const Job&);
  const char* baseline;
};

Step cublas(const char* name, const char* idea, [[maybe_unused]] bool in_half) {
  lab::Step step{name, idea, lab::Role::baseline};
#ifdef LAB_HAS_CUBLAS
  return {step, in_half ? run_cublas_half : run_cublas, name};
#else
  step.missing = "this build has no cuBLAS";
  return {step, nullptr, name};
#endif
}

const Step steps[] = {
    {{"per-element", "a thread for each element"}, run_per_element, "cublas"},
    {{"shared-tiles", "a block shares tiles of the inputs"}, run_shared_tiles, "cublas"},
    {{"register-tiles", "a thread computes 4 x 4 elements"}, run_register_tiles, "cublas"},
    {{"double-buffered", "larger tiles, loaded ahead"}, run_double_buffered, "cublas"},
    cublas("cublas", "cublasSgemm", false),
    {{"wmma", "halves on tensor cores"}, run_wmma, "cublas-half"},
    {{"mma", "the same, with asynchronous copies"}, run_mma, "cublas-half"},
    cublas("cublas-half", "cublasGemmEx: halves in, floats out", true),
};

void measure(lab::Lesson& lesson, const Step& step, const Problem& problem) {
  if (step.run == run_mma && !mma_can_run()) {
    return lesson.skip(step, "it needs compute capability 8.0");
  }
  lab::Row& row = lesson.measure(step, {.prepare = [&] { problem.poison(); },
                                        .run = [&] { step.run(problem.job()); },
                                        .check = [&] { return problem.check(); },
                                        .against = {step.baseline}});
  if (!row.timing) return;
  const double tflops = 2 * row.per_second / 1e12;
  row.verdict.fields.push_back({"tflops", tflops});
  row.verdict.note = fmt::format("{:.1f} TFLOP/s", tflops);
}

void run(lab::Lesson& lesson) {
  std::uint64_t n = lab::default_size(4096, 256);
  std::uint64_t m = n;
  std::uint64_t k = n;
  lesson.options.count("--n", n, 1, longest_side,
                       "columns of b and c; also sets --m and --k, unless they are given");
  lesson.options.count("--m", m, 1, longest_side, "rows of a and c");
  lesson.options.count("--k", k, 1, longest_side, "columns of a, and rows of b");
  lesson.parse(steps);
  if (!lesson.options.given("--m")) m = n;
  if (!lesson.options.given("--k")) k = n;
  const Shape shape{static_cast<int>(m), static_cast<int>(n), static_cast<int>(k)};
  lesson.start({m * n * k, "multiply-adds", Problem::device_bytes(shape)});

  const Problem problem(shape, lesson.seed);
  for (const Step& step : steps) {
    if (lesson.begin(step)) measure(lesson, step, problem);
  }
  const std::string sides = fmt::format("{} x {} times {} x {}", m, k, k, n);
  lesson.add_field({"shape", sides});
  lesson.remark("The product is " + sides + ".");
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson("09-tiling", "Reuse by tiling, on the matrix product.", argc, argv, run);
}
