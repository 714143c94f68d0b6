// For the cases of asynchronous copies. Each block of 128 threads takes 8 tiles of 128 numbers in
// turn, and each thread adds up the numbers that its mirror image in the block would copy.
#pragma once

#include "cases.hpp"

constexpr int threads = 128, tiles = 8, tile_bytes = threads * sizeof(int);

__global__ void count_up(int* in) { in[blockIdx.x * threads + threadIdx.x] = blockIdx.x * threads + threadIdx.x; }

// A sum that changes if any thread gets another's numbers.
__device__ void add_result(int* out, int sum) { atomicAdd(out, sum % 1009 * (threadIdx.x % threads + 1)); }

// The right total is 9631240.
inline void run(void (*kernel)(const int* in, int* out), int block = threads) {
  count_up<<<tiles, threads>>>(memory);
  kernel<<<2, block>>>(memory, memory + 2048);
  if (cudaDeviceSynchronize() == cudaSuccess) print_element(2048);
}
