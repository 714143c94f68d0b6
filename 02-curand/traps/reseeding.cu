// Two launches should give 64 different random numbers. To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo reseeding.cu -o trap
//   ./trap
#include <curand_kernel.h>

#include <cstdio>

#include "../../common/owners.hpp"
#include "../../common/program.hpp"

__global__ void draw(float* out, int launch) {
  curandStateXORWOW state;
  curand_init(1234, threadIdx.x, /*offset=*/0, &state);
  out[launch * 32 + threadIdx.x] = curand_uniform(&state);
}

int main() try {
  const auto out = lab::device_array<float>(64);
  for (int launch = 0; launch < 2; ++launch) {
    draw<<<1, 32>>>(out.get(), launch);
    CUDA_CHECK(cudaGetLastError());
  }
  float values[64];
  CUDA_CHECK(cudaMemcpy(values, out.get(), sizeof values, cudaMemcpyDeviceToHost));

  int repeats = 0;
  for (int i = 0; i < 32; ++i) repeats += values[i] == values[32 + i];
  std::printf("%d of the second launch's 32 values repeat the first's: %s\n", repeats,
              repeats == 0 ? "right" : "WRONG");
  return repeats == 0 ? 0 : 1;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
