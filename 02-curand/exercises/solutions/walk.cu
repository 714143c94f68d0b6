#include <curand_kernel.h>

#include "common/grid.hpp"
#include "common/thread.cuh"

__global__ void walk_kernel(int* position, std::size_t n, unsigned long long seed, int taken,
                            int steps) {
  for (std::size_t walker = lab::thread_index(); walker < n; walker += lab::thread_count()) {
    curandStatePhilox4_32_10_t state;
    curand_init(seed, walker, taken, &state);
    int moved = 0;
    for (int step = 0; step < steps; ++step) moved += curand(&state) % 2 == 1 ? 1 : -1;
    position[walker] += moved;
  }
}

void walk(int* position, std::size_t n, unsigned long long seed, int taken, int steps) {
  walk_kernel<<<lab::blocks_for(n, 256), 256>>>(position, n, seed, taken, steps);
  CUDA_CHECK(cudaGetLastError());
}
