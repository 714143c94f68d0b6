// Adds up an array on the GPU in four ways, from one atomic total to warp shuffles. To build and
// run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native main.cu -o main
//   ./main [n]
#include <cstdio>
#include <vector>

#include "../common/compare.hpp"
#include "../common/inputs.hpp"
#include "../common/program.hpp"
#include "../common/timer.hpp"
#include "steps/1_atomic.cuh"
#include "steps/2_two_level.cuh"
#include "steps/3_shared_tree.cuh"
#include "steps/4_shuffle.cuh"

int main(int argc, char** argv) try {
  const std::size_t n = lab::size_argument(argc, argv, 1 << 18, 1 << 30);

  // Make the input: whole numbers from -9 to 9. A float holds every whole number up to 2^24, and
  // random signs keep the partial sums far below that. So nothing rounds, and each step must give
  // exactly the sum that the host finds with integers. The README shows what rounding does.
  // excerpt: input
  std::vector<float> host_x(n);
  long long expected = 0;
  for (std::size_t i = 0; i < n; ++i) {
    const int value = static_cast<int>(lab::random_bits(1, i) % 19) - 9;
    host_x[i] = static_cast<float>(value);
    expected += value;
  }
  // end excerpt

  // Allocate the input, room for one partial sum for each thread, and one result for each step.
  // excerpt: allocate
  constexpr int steps = 4;
  constexpr unsigned threads = 256;
  const unsigned blocks = lab::blocks_for(n, threads);
  float* x = nullptr;
  float* partial = nullptr;
  float* sums = nullptr;
  CUDA_CHECK(cudaMalloc(&x, n * sizeof(float)));
  CUDA_CHECK(cudaMalloc(&partial, std::size_t{blocks} * threads * sizeof(float)));
  CUDA_CHECK(cudaMalloc(&sums, steps * sizeof(float)));
  // end excerpt

  // Copy the input. Fill the results with NaN, so that a step which writes nothing cannot pass.
  CUDA_CHECK(cudaMemcpy(x, host_x.data(), n * sizeof(float), cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemset(sums, 0xff, steps * sizeof(float)));

  // Launch the steps. They run one after another, so they can share `partial`.
  // excerpt: launch
  CUDA_CHECK(cudaMemset(&sums[0], 0, sizeof(float)));
  add_each<<<lab::ceil_div(n, threads), threads>>>(x, n, &sums[0]);
  CUDA_CHECK(cudaGetLastError());

  sum_two_level(x, n, partial, &sums[1], blocks, threads);
  sum_shared_tree(x, n, partial, &sums[2], blocks, threads);
  sum_shuffle(x, n, partial, &sums[3], blocks, threads);
  // end excerpt

  // Copy the results back, which waits for the kernels, and check them.
  std::vector<float> host_sums(steps);
  CUDA_CHECK(cudaMemcpy(host_sums.data(), sums, steps * sizeof(float), cudaMemcpyDeviceToHost));
  const bool right =
      lab::matches(host_sums, std::vector<float>(steps, static_cast<float>(expected)));

  // Time a second run of each. The first also paid for loading the kernels.
  if (right) {
    std::printf("The sum of %zu values is %.0f, and all four steps are right.\n", n, host_sums[0]);

    const lab::Timer atomic;
    sum_atomic(x, n, &sums[0], threads);
    std::printf("  atomic       %8.3f ms\n", atomic.elapsed_ms());

    const lab::Timer two_level;
    sum_two_level(x, n, partial, &sums[1], blocks, threads);
    std::printf("  two-level    %8.3f ms\n", two_level.elapsed_ms());

    const lab::Timer shared_tree;
    sum_shared_tree(x, n, partial, &sums[2], blocks, threads);
    std::printf("  shared-tree  %8.3f ms\n", shared_tree.elapsed_ms());

    const lab::Timer shuffle;
    sum_shuffle(x, n, partial, &sums[3], blocks, threads);
    std::printf("  shuffle      %8.3f ms\n", shuffle.elapsed_ms());
  }

  CUDA_CHECK(cudaFree(x));
  CUDA_CHECK(cudaFree(partial));
  CUDA_CHECK(cudaFree(sums));
  return right ? 0 : 1;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
