// Integrates sqrt(x + sqrt x) from 1 to 3. To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo no_offset.cu -o trap
//   ./trap
#include <cmath>
#include <cstdio>

#include "../../common/inputs.hpp"
#include "../../common/owners.hpp"
#include "../../common/program.hpp"
#include "../steps/integrands.hpp"

constexpr unsigned threads = 256;
constexpr unsigned n = 1 << 18;

__global__ void sample(double left, double right, double* sums) {
  double sum = 0;
  for (unsigned i = threadIdx.x; i < n; i += threads) {
    const double u = lab::random_float(1234, i);
    const double x = (right - left) * u;
    sum += (right - left) * sqrt(x + sqrt(x));
  }
  sums[threadIdx.x] = sum;
}

int main() try {
  const auto sums = lab::device_array<double>(threads);
  sample<<<1, threads>>>(1, 3, sums.get());
  CUDA_CHECK(cudaGetLastError());
  double estimate = 0;
  for (unsigned i = 0; i < threads; ++i) estimate += lab::fetch(sums.get() + i) / n;

  const long double truth = NestedRoot::antiderivative(3) - NestedRoot::antiderivative(1);
  const bool right = std::abs(estimate - truth) < 0.006;  // about six standard errors
  std::printf("the estimate is %.4f, and the integral is %.4Lf: %s\n", estimate, truth,
              right ? "right" : "WRONG");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
