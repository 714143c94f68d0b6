// Neighbouring threads should draw unrelated numbers. To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo same_subsequence.cu -o trap
//   ./trap
#include <curand_kernel.h>

#include <cmath>
#include <cstdio>
#include <vector>

#include "../../common/owners.hpp"
#include "../../common/program.hpp"

__global__ void draw(float* out, unsigned n) {
  curandStateXORWOW state;
  curand_init(1234, /*subsequence=*/0, 0, &state);
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) out[i] = curand_uniform(&state);
}

int main() try {
  constexpr unsigned n = 1 << 16;
  const auto out = lab::device_array<float>(n);
  draw<<<1, 64>>>(out.get(), n);
  CUDA_CHECK(cudaGetLastError());
  std::vector<float> values(n);
  CUDA_CHECK(cudaMemcpy(values.data(), out.get(), n * sizeof(float), cudaMemcpyDeviceToHost));

  // A uniform has mean 1/2. Chance alone gives a correlation of about 1 / sqrt(n).
  double products = 0;
  double squares = 0;
  for (unsigned i = 1; i < n; ++i) {
    products += (values[i - 1] - 0.5) * (values[i] - 0.5);
    squares += (values[i] - 0.5) * (values[i] - 0.5);
  }
  const double correlation = products / squares;
  const bool right = std::abs(correlation) < 6 / std::sqrt(double{n});
  std::printf("the correlation between neighbours is %.3f: %s\n", correlation,
              right ? "right" : "WRONG");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
