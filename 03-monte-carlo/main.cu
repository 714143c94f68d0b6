// Integrates sqrt(x + sqrt x) from 0 to 1 by Monte Carlo, in three ways, and prints each estimate
// with its error bar. To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native main.cu -o main
//   ./main [samples]
#include <cmath>
#include <cstdio>

#include "../common/grid.hpp"
#include "../common/owners.hpp"
#include "../common/program.hpp"
#include "../common/timer.hpp"
#include "steps/1_per_thread.cuh"
#include "steps/2_plain_fused.cuh"
#include "steps/3_plain_stratified.cuh"

// excerpt: integrand
struct Root {
  static constexpr int dimensions = 1;
  static constexpr double typical = 1;

  template <class Real>  // float or double
  __device__ Real operator()(const Real* x) const {
    return std::sqrt(x[0] + std::sqrt(x[0]));
  }
};
// end excerpt

// excerpt: replicates
// Makes the whole estimate 16 times, each with a 16th of the samples, and takes their mean.
static Mean stratified_mean(std::size_t n, std::uint64_t seed, Sums* partial, unsigned blocks) {
  constexpr unsigned replicates = 16;
  const std::size_t cells = n / replicates;
  Sums means;
  double first = 0;
  for (unsigned r = 0; r < replicates; ++r) {
    const double mean =
        sample_plain_stratified(Root{}, cells, seed, r, partial, blocks).values / cells;
    if (r == 0) first = mean;
    means.add(mean, /*typical=*/first);
  }
  return mean_of(means, first, replicates);
}
// end excerpt

// Prints an estimate, and says whether it agrees with the truth. A right answer misses its error
// bar one time in 20, so that cannot be the test. This one allows three times as much.
static bool report(const char* step, Mean mean, double truth) {
  std::printf("%-17s %.10f +- %.1e\n", step, mean.value, 2 * mean.standard_error);
  return std::abs(mean.value - truth) <= 6 * mean.standard_error;
}

int main(int argc, char** argv) try {
  const std::size_t n = lab::size_argument(argc, argv, 1 << 18, 1 << 30);
  if (n < 256) throw lab::BadInput("an error bar needs at least 256 samples");
  const std::uint64_t seed = 1234;
  const double truth = 7 * std::sqrt(2) / 12 + std::asinh(1) / 4;

  // Allocate a generator and a pair of sums for each thread. The samples are never stored.
  // excerpt: allocate
  const unsigned blocks = std::min<std::size_t>(lab::ceil_div(n, 64 * block_size), 1024);
  const std::size_t threads = std::size_t{blocks} * block_size;
  const auto states = lab::device_array<curandStateXORWOW>(threads);
  const auto partial = lab::device_array<Sums>(threads);
  // end excerpt

  // Launch the steps. The second and third have a function that launches, and adds up the sums.
  // excerpt: launch
  seed_kernel<<<blocks, block_size>>>(states.get(), seed);
  CUDA_CHECK(cudaGetLastError());
  per_thread_kernel<<<blocks, block_size>>>(Root{}, n, states.get(), partial.get());
  CUDA_CHECK(cudaGetLastError());
  const Sums per_thread = total_of(partial.get(), threads);

  const Sums fused = sample_plain_fused(Root{}, n, seed, partial.get(), blocks);
  const Mean stratified = stratified_mean(n, seed, partial.get(), blocks);
  // end excerpt

  // Check them against the closed form.
  std::printf("The integral of sqrt(x + sqrt x) on [0, 1], from %zu samples:\n", n);
  bool right = report("per-thread", mean_of(per_thread, Root::typical, n), truth);
  right &= report("plain-fused", mean_of(fused, Root::typical, n), truth);
  right &= report("plain-stratified", stratified, truth);
  std::printf("%-17s %.10f: %s\n", "the closed form", truth, right ? "right" : "WRONG");

  // Time a second run of each, since the first also loaded its kernel.
  const lab::Timer per_thread_timer;
  sample_per_thread(Root{}, n, states.get(), partial.get(), blocks);
  std::printf("per-thread       %9.3f ms\n", per_thread_timer.elapsed_ms());

  const lab::Timer fused_timer;
  sample_plain_fused(Root{}, n, seed, partial.get(), blocks);
  std::printf("plain-fused      %9.3f ms\n", fused_timer.elapsed_ms());

  const lab::Timer stratified_timer;
  stratified_mean(n, seed, partial.get(), blocks);
  std::printf("plain-stratified %9.3f ms\n", stratified_timer.elapsed_ms());
  return right ? 0 : 1;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
