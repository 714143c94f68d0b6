// Fills an array with uniform random numbers on the GPU, in two ways, and checks every number
// against the same generator run on the host. To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native main.cu -o main
//   ./main [n]
#include <cstdio>
#include <numeric>
#include <vector>

#include "../common/check.hpp"
#include "../common/compare.hpp"
#include "../common/program.hpp"
#include "../common/timer.hpp"
#include "steps/1_stored_state.cuh"
#include "steps/2_stateless.cuh"
#include "steps/philox_reference.hpp"
#include "steps/xorwow_reference.hpp"

void print(const char* step, const std::vector<float>& values, double ms) {
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / values.size();
  std::printf("%-12s  %8.3f ms  mean %.4f, starting with", step, ms, mean);
  for (std::size_t i = 0; i < 3 && i < values.size(); ++i) std::printf(" %.4f", values[i]);
  std::printf("\n");
}

int main(int argc, char** argv) try {
  // The only input is the seed. The same seed gives the same numbers in every run.
  const std::size_t n = lab::size_argument(argc, argv, 1 << 18, std::size_t{1} << 28);
  const std::uint64_t seed = 1234;

  // Allocate the output, and for step 1 a generator's state for each thread.
  // excerpt: allocate
  const unsigned blocks = stored_state_blocks(n);
  const std::size_t threads = std::size_t{blocks} * block_size;
  const std::size_t bytes = n * sizeof(float);
  float* out = nullptr;
  curandStateXORWOW* states = nullptr;
  CUDA_CHECK(cudaMalloc(&out, bytes));
  CUDA_CHECK(cudaMalloc(&states, threads * sizeof *states));
  // end excerpt

  // excerpt: draw
  // Step 1: seed once, then draw. Copy the numbers back.
  std::vector<float> stored_state(n);
  seed_kernel<<<blocks, block_size>>>(states, seed);
  CUDA_CHECK(cudaGetLastError());
  stored_state_kernel<<<blocks, block_size>>>(states, out, n, Distribution::uniform);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(stored_state.data(), out, bytes, cudaMemcpyDeviceToHost));

  // Step 2: there is nothing to seed.
  std::vector<float> stateless(n);
  draw_stateless(out, n, Distribution::uniform, seed);
  CUDA_CHECK(cudaMemcpy(stateless.data(), out, bytes, cudaMemcpyDeviceToHost));
  // end excerpt

  // The numbers only look random, so they can be checked bit for bit. Those of step 1 depend on the
  // number of threads, and those of step 2 on nothing but the seed and the index.
  // excerpt: check
  std::vector<float> expected = xorwow::uniforms(seed, threads, n);
  bool right = lab::matches(stored_state, expected);
  for (std::size_t i = 0; i < n; ++i) expected[i] = philox_uniform(seed, i);
  right = lab::matches(stateless, expected) && right;
  // end excerpt

  // Time a second launch of each kernel, since the first also loaded it.
  const lab::Timer seeding_timer;
  seed_states(states, blocks, seed);
  const double seeding_ms = seeding_timer.elapsed_ms();

  const lab::Timer stored_state_timer;
  draw_stored_state(states, blocks, out, n, Distribution::uniform);
  const double stored_state_ms = stored_state_timer.elapsed_ms();

  const lab::Timer stateless_timer;
  draw_stateless(out, n, Distribution::uniform, seed);
  const double stateless_ms = stateless_timer.elapsed_ms();

  std::printf("%-12s  %8.3f ms  %zu states for stored-state\n", "seeding", seeding_ms, threads);
  print("stored-state", stored_state, stored_state_ms);
  print("stateless", stateless, stateless_ms);
  std::printf("%zu uniforms from each step: %s\n", n, right ? "right" : "WRONG");

  CUDA_CHECK(cudaFree(states));
  CUDA_CHECK(cudaFree(out));
  return right ? 0 : 1;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
