#include <cmath>
#include <functional>
#include <limits>

#include "problem.hpp"
#include "steps/double_buffered/schedule.hpp"
#include "tools/harness/testing/testing.hpp"

namespace {

using Run = std::function<void(const Job&)>;

void require_right(Shape shape, const Run& run) {
  INFO(shape.m, " x ", shape.k, " times ", shape.k, " x ", shape.n);
  const Problem problem(shape, 1);
  problem.poison();
  run(problem.job());
  lab::require_right(problem.check());
}

template <class T>
void set(const T* matrix, std::size_t index, float value) {
  lab::fill(const_cast<T*>(matrix) + index, 1, [&](std::size_t) { return value; });
}

std::vector<Run> float_steps() {
  return {run_per_element, run_shared_tiles, run_register_tiles, run_double_buffered};
}

}  // namespace

TEST_CASE("every float tiling is right with whole tiles, cut ones, and a mixture") {
  lab::need_device();
  for (const FloatTiling tiling : {FloatTiling::large, FloatTiling::wide, FloatTiling::tall}) {
    for (const int part_length : {37, 32, 16, 8}) {
      // There are 4 large tiles, 10 wide or 9 tall. Each has some whole and some cut, on one of
      // these.
      for (const int sms : {3, 7}) {
        require_right({259, 130, 37}, [&](const Job& job) {
          run_double_buffered_with(job, tiling, part_length, sms);
        });
      }
    }
    for (const int k : {1, 8, 9, 16, 17, 24, 32, 33, 48, 65}) {
      require_right({5, 70, k},
                    [&](const Job& job) { run_double_buffered_with(job, tiling, k, 3); });
    }
  }
}

TEST_CASE("both mma tilings are right, for any number of stages in use") {
  lab::need_device();
  if (!mma_can_run()) lab::skip_test("it needs compute capability 8.0");
  for (const Tiling tiling : {Tiling::large, Tiling::small}) {
    for (const Shape shape : {Shape{130, 131, 64}, {17, 136, 65}, {9, 10, 129}, {40, 72, 400}}) {
      require_right(shape, [&](const Job& job) { run_mma_with(job, tiling); });
    }
  }
}

TEST_CASE("every schedule covers each tile and all of k, within the scratch memory") {
  using namespace double_buffered;
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    const auto side = [&](int i) {
      return static_cast<int>(std::pow(1e5, lab::random_float(seed, i)));
    };
    const int m = side(0), n = side(1), k = side(2);
    const Schedule schedule = best_schedule<Large>(m, n, k, 1 + static_cast<int>(seed % 200));
    REQUIRE(schedule.whole + schedule.cut ==
            lab::ceil_div(m, Large::rows) * lab::ceil_div(n, Large::columns));
    REQUIRE(schedule.parts * schedule.part_length >= k);
    REQUIRE((schedule.parts - 1) * schedule.part_length < k);
    REQUIRE(fits_in_scratch<Large>(schedule));
  }
}

TEST_CASE("a long, thin product is shared among the SMs") {
  using namespace double_buffered;
  CHECK(best_schedule<Wide>(64, 64, 100'000, 132).parts > 100);
}

TEST_CASE("a last wave that is nearly full gives its idle SMs the short ends of its tiles") {
  using namespace double_buffered;
  const Schedule schedule = best_schedule<Large>(4096, 4096, 4096, 132);
  CHECK(schedule.parts == 2);
  CHECK(schedule.part_length > 3500);
}

TEST_CASE("an infinity spoils only its own row or column") {
  lab::need_device();
  std::vector<Run> steps = float_steps();
  steps.emplace_back(run_wmma);
  if (mma_can_run()) steps.emplace_back(run_mma);
  constexpr int n = 19;
  const Problem problem({n, n, n}, 1);
  const Job job = problem.job();
  // In memory, each lies just past the end of the row before, where a tile overhangs.
  constexpr float infinity = std::numeric_limits<float>::infinity();
  set(job.a, 7 * n, infinity);
  set(job.half_a, 7 * n, infinity);
  set(job.b, 3 * n, infinity);
  set(job.half_b, 3 * n, infinity);
  for (const Run& run : steps) {
    problem.poison();
    run(job);
    for (int i = 0; i < n * n; ++i) {
      REQUIRE(std::isfinite(lab::fetch(job.c + i)) == (i / n != 7 && i % n != 0));
    }
  }
}

TEST_CASE("the float steps keep all of a float's digits") {
  lab::need_device();
  const Problem problem({1, 1, 1}, 1);
  const Job job = problem.job();
  set(job.a, 0, 1 + 0x1p-23f);
  set(job.b, 0, 3 - 0x1p-22f);
  for (const Run& run : float_steps()) {
    problem.poison();
    run(job);
    CHECK(lab::fetch(job.c) == (1 + 0x1p-23f) * (3 - 0x1p-22f));
  }
}

TEST_CASE("the check finds one element that is slightly wrong, and says which") {
  lab::need_device();
  const Problem problem({20, 30, 4096}, 1);
  const Job job = problem.job();
  run_per_element(job);
  const float right = lab::fetch(job.c + 7 * 30 + 29);
  for (const float wrong : {right + 1, right - 0.25f, -right, NAN, INFINITY}) {
    set(job.c, 7 * 30 + 29, wrong);
    const lab::Verdict verdict = problem.check();
    CHECK(verdict.outcome == lab::Outcome::wrong);
    CHECK(verdict.note.starts_with("in row 7 of 20, first wrong at index 29 of 30"));
  }
}
