// Counts 100 uniforms into 10 bins. To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo uniform_equals_one.cu -o trap
//   ./trap
#include <curand_kernel.h>

#include <cstdio>

#include "../../common/owners.hpp"
#include "../../common/program.hpp"

constexpr int bins = 10;
constexpr int draws = 100;

__global__ void count_in_bins(int* counts, unsigned long long offset) {
  curandStatePhilox4_32_10_t state;
  curand_init(1234, 0, offset, &state);
  for (int i = 0; i < draws; ++i) {
    const int bin = static_cast<int>(curand_uniform(&state) * bins);
    ++counts[bin];
  }
}

int main() try {
  const auto counts = lab::device_array<int>(bins);
  CUDA_CHECK(cudaMemset(counts.get(), 0, bins * sizeof(int)));
  constexpr unsigned long long offset = 7860600;  // this stretch of the sequence has a 1 in it
  count_in_bins<<<1, 1>>>(counts.get(), offset);
  CUDA_CHECK(cudaGetLastError());

  int total = 0;
  for (int bin = 0; bin < bins; ++bin) total += lab::fetch(counts.get() + bin);
  std::printf("the bins hold %d of the %d values: %s\n", total, draws,
              total == draws ? "right" : "WRONG");
  return total == draws ? 0 : 1;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
