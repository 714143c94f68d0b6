#include <curand_kernel.h>

#include "common/grid.hpp"
#include "common/thread.cuh"

__global__ void roll_kernel(int* dice, std::size_t n, unsigned long long seed) {
  const std::size_t i = lab::thread_index();
  if (i >= n) return;
  curandStatePhilox4_32_10_t state;
  curand_init(seed, i, 0, &state);
  const int face = static_cast<int>(6 * curand_uniform(&state));
  dice[i] = 1 + min(face, 5);  // the uniform may equal 1
}

void roll(int* dice, std::size_t n, unsigned long long seed) {
  if (n == 0) return;
  roll_kernel<<<lab::ceil_div(n, 256), 256>>>(dice, n, seed);
  CUDA_CHECK(cudaGetLastError());
}
