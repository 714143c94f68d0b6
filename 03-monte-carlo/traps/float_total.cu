// One thread integrates sqrt(x) from 1,000,000 to 1,000,001. To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo float_total.cu -o trap
//   ./trap
#include <cmath>
#include <cstdio>

#include "../../common/inputs.hpp"
#include "../../common/owners.hpp"
#include "../../common/program.hpp"

__global__ void integrate(unsigned n, double* mean) {
  float total = 0;
  for (unsigned i = 0; i < n; ++i) total += sqrtf(1e6f + lab::random_float(1234, i));
  *mean = total / n;
}

int main() try {
  constexpr unsigned n = 1 << 19;
  const auto mean = lab::device_array<double>(1);
  integrate<<<1, 1>>>(n, mean.get());
  CUDA_CHECK(cudaGetLastError());
  const double estimate = lab::fetch(mean.get());

  // Every sample lies between 1000 and 1000.0005, so their mean must too.
  const bool right = std::abs(estimate - 1000.00025) < 0.001;
  std::printf("%u samples between 1000 and 1000.0005 have a mean of %.4f: %s\n", n, estimate,
              right ? "right" : "WRONG");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
