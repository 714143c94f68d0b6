// Draws 256 random integers into an array of long. To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo wrong_element_size.cu -o trap
//   ./trap
#include <curand_kernel.h>

#include <cstdio>

#include "../../common/check.hpp"
#include "../../common/program.hpp"

__global__ void draw(long* out) {
  curandStatePhilox4_32_10_t state;
  curand_init(1234, threadIdx.x, 0, &state);
  out[threadIdx.x] = curand(&state);
}

int main() try {
  constexpr unsigned n = 256;
  long* out = nullptr;
  CUDA_CHECK(cudaMalloc(&out, n * sizeof(float)));
  draw<<<1, n>>>(out);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());

  long values[n];
  CUDA_CHECK(cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(out));
  std::printf("all %u values came back, and the last is %ld: right\n", n, values[n - 1]);
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
