// Integrates sqrt(x + sqrt x) from 0 to 1 by Monte Carlo, in three ways, and prints each estimate
// with its error bar. To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -prec-sqrt=false -ftz=true main.cu -o main
//   ./main [samples]
#include <cmath>
#include <cstdio>

#include "../common/check.hpp"
#include "../common/program.hpp"
#include "../common/timer.hpp"
#include "steps/1_per_thread.cuh"
#include "steps/2_fused.cuh"
#include "steps/3_stratified.cuh"
#include "steps/interval.hpp"

// A right answer misses its 95% interval one time in 20, so that cannot be the test. This uses the
// interval that it misses one time in a million. Without an interval, the estimate can only be held
// to the integrand's range, which is from 0 to sqrt 2.
bool agrees(const Estimate& estimate, double truth) {
  if (!has_interval(estimate)) return estimate.value > 0 && estimate.value < 1.415;
  return std::abs(estimate.value - truth) <= half_width(estimate, 1e-6);
}

void print(const char* step, const Estimate& estimate, double ms) {
  std::printf("%-10s  %9.3f ms  %s\n", step, ms, describe(estimate).c_str());
}

int main(int argc, char** argv) try {
  // The input: the integrand on [0, 1], in double and in float.
  // excerpt: input
  const std::size_t n = lab::size_argument(argc, argv, 1 << 18, std::size_t{1} << 40);
  const std::uint64_t seed = 1234;
  const OnUnitCube<NestedRoot, double> in_double(0, 1);
  const OnUnitCube<NestedRoot, float> in_float(0, 1);
  // end excerpt

  // Allocate a generator for each thread, and the blocks' sums. The samples are never stored.
  // excerpt: allocate
  curandStateXORWOW* states = nullptr;
  CUDA_CHECK(cudaMalloc(&states, sampling_threads(n) * sizeof *states));
  const PartialSums partial = allocate_partial_sums();
  // end excerpt

  // Launch the steps. Each waits for its kernels, and adds up the blocks' sums on the host.
  // excerpt: launch
  seed_states(states, n, seed);
  const Estimate per_thread = integrate_per_thread(in_double, n, states, partial);
  const Estimate fused = integrate_fused(in_float, n, seed, partial);
  const Estimate stratified = integrate_stratified(in_double, n, seed, partial);
  // end excerpt

  // Check them against the closed form.
  const auto truth =
      static_cast<double>(NestedRoot::antiderivative(1) - NestedRoot::antiderivative(0));
  const bool close = agrees(per_thread, truth) && agrees(fused, truth) && agrees(stratified, truth);

  // A few lost samples could hide in the noise. The constant 1 has no noise: its mean is exactly 1
  // only if the kernel added up as many samples as the host divides by.
  const bool exact =
      integrate_per_thread(OnUnitCube<One, double>(0, 1), n, states, partial).value == 1 &&
      integrate_fused(OnUnitCube<One, float>(0, 1), n, seed, partial).value == 1 &&
      integrate_stratified(OnUnitCube<One, double>(0, 1), n, seed, partial).value == 1;

  // Time a second run of each, since the first also loaded its kernels.
  const lab::Timer per_thread_timer;
  integrate_per_thread(in_double, n, states, partial);
  const double per_thread_ms = per_thread_timer.elapsed_ms();

  const lab::Timer fused_timer;
  integrate_fused(in_float, n, seed, partial);
  const double fused_ms = fused_timer.elapsed_ms();

  const lab::Timer stratified_timer;
  integrate_stratified(in_double, n, seed, partial);
  const double stratified_ms = stratified_timer.elapsed_ms();

  std::printf("The integral of sqrt(x + sqrt x) on [0, 1] from %zu samples, with 95%% intervals:\n",
              n);
  print("per-thread", per_thread, per_thread_ms);
  print("fused", fused, fused_ms);
  print("stratified", stratified, stratified_ms);
  if (!exact) std::puts("A step lost samples, or took some twice.");
  std::printf("The closed form gives %.13g: %s\n", truth, close && exact ? "right" : "WRONG");

  CUDA_CHECK(cudaFree(states));
  return close && exact ? 0 : 1;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
