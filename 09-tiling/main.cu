// Multiplies two square matrices on the GPU in three ways, each of which reuses more of what it has
// loaded. To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native main.cu -o main
//   ./main [n]
#include <cstdio>
#include <vector>

#include "../common/compare.hpp"
#include "../common/inputs.hpp"
#include "../common/owners.hpp"
#include "../common/program.hpp"
#include "../common/timer.hpp"
#include "steps/1_per_element.cuh"
#include "steps/2_shared_tiles.cuh"
#include "steps/3_register_tiles.cuh"

// Whole numbers from -9 to 9. Their products and sums never round, so each step must give exactly
// what the host does, in whatever order it adds.
static std::vector<float> random_matrix(int seed, int n) {
  std::vector<float> values(place(n, 0, n));
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<float>(lab::random_bits(seed, i) % 19) - 9;
  }
  return values;
}

static std::vector<float> multiply_on_host(const std::vector<float>& a, const std::vector<float>& b,
                                           int n) {
  std::vector<float> c(a.size());
  for (int row = 0; row < n; ++row) {
    for (int i = 0; i < n; ++i) {
      for (int column = 0; column < n; ++column) {
        c[place(row, column, n)] += a[place(row, i, n)] * b[place(i, column, n)];
      }
    }
  }
  return c;
}

// Copies the product back and checks it. Then fills it with NaN, so that the next step starts
// afresh.
static bool is_right(const char* step, float* c, const std::vector<float>& expected) {
  const std::size_t bytes = expected.size() * sizeof(float);
  std::vector<float> product(expected.size());
  CUDA_CHECK(cudaMemcpy(product.data(), c, bytes, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaMemset(c, 0xff, bytes));
  const bool right = lab::matches(product, expected);
  if (!right) std::printf("%s is WRONG\n", step);
  return right;
}

// Each of the n * n elements takes n multiplications and n additions.
static void print_time(const char* step, int n, double ms) {
  std::printf("  %-15s %8.3f ms  %8.1f GFLOP/s\n", step, ms, 2.0 * n * n * n / ms / 1e6);
}

int main(int argc, char** argv) try {
  const int n = lab::size_argument(argc, argv, 500, 2048);

  // Make the input, and the product that the steps must give.
  const std::vector<float> host_a = random_matrix(/*seed=*/1, n);
  const std::vector<float> host_b = random_matrix(/*seed=*/2, n);
  const std::vector<float> expected = multiply_on_host(host_a, host_b, n);

  // Allocate, and copy the input. The owners call cudaFree when main returns.
  const std::size_t bytes = expected.size() * sizeof(float);
  const auto a = lab::device_array<float>(expected.size());
  const auto b = lab::device_array<float>(expected.size());
  const auto c = lab::device_array<float>(expected.size());
  CUDA_CHECK(cudaMemcpy(a.get(), host_a.data(), bytes, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(b.get(), host_b.data(), bytes, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemset(c.get(), 0xff, bytes));

  // Launch and check each step. The second and third have a function that chooses the grid.
  // excerpt: launch
  const dim3 block(32, 16);
  const dim3 grid(lab::ceil_div(n, block.x), lab::ceil_div(n, block.y));
  per_element_kernel<<<grid, block>>>(a.get(), b.get(), c.get(), n, n, n);
  CUDA_CHECK(cudaGetLastError());
  if (!is_right("per-element", c.get(), expected)) return 1;

  multiply_shared_tiles(a.get(), b.get(), c.get(), n, n, n);
  if (!is_right("shared-tiles", c.get(), expected)) return 1;

  multiply_register_tiles(a.get(), b.get(), c.get(), n, n, n);
  if (!is_right("register-tiles", c.get(), expected)) return 1;
  // end excerpt
  std::printf("Multiplied two %d x %d matrices, and all three steps are right.\n", n, n);

  // Time a second launch of each. The first also paid for loading the kernel.
  const lab::Timer per_element;
  multiply_per_element(a.get(), b.get(), c.get(), n, n, n);
  print_time("per-element", n, per_element.elapsed_ms());

  const lab::Timer shared;
  multiply_shared_tiles(a.get(), b.get(), c.get(), n, n, n);
  print_time("shared-tiles", n, shared.elapsed_ms());

  const lab::Timer registers;
  multiply_register_tiles(a.get(), b.get(), c.get(), n, n, n);
  print_time("register-tiles", n, registers.elapsed_ms());
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
