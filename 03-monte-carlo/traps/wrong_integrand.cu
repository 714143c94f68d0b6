// Integrates sqrt(x + sqrt x) from 0 to 1, with an error bar. To build and run it, from this
// folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo wrong_integrand.cu -o trap
//   ./trap
#include <cstdio>

#include "../../common/inputs.hpp"
#include "../../common/owners.hpp"
#include "../../common/program.hpp"
#include "../steps/parts/interval.hpp"

__device__ double integrand(double x) {
  double y = x;
  y += x;
  return sqrt(y);
}

__global__ void sample(unsigned n, Sums* partial) {
  Sums sums;
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) {
    sums.add(integrand(lab::random_float(1234, i)), /*typical=*/0);
  }
  partial[threadIdx.x] = sums;
}

int main() try {
  constexpr unsigned n = 1 << 18;
  const auto partial = lab::device_array<Sums>(block_size);
  sample<<<1, block_size>>>(n, partial.get());
  CUDA_CHECK(cudaGetLastError());
  Sums total;
  for (unsigned i = 0; i < block_size; ++i) total = total + lab::fetch(partial.get() + i);
  const Estimate estimate = estimate_from(total, 0, n, double_rounding(n, block_size));

  const long double truth = NestedRoot::antiderivative(1) - NestedRoot::antiderivative(0);
  const bool right = std::abs(estimate.value - truth) <= half_width(estimate, 1e-6);
  std::printf("the estimate is %s, and the integral is %.6Lf: %s\n", describe(estimate).c_str(),
              truth, right ? "right" : "WRONG");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
