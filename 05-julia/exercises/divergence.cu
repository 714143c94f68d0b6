// Mix the bits of n numbers in device memory: those at even indices with mix_even, and those at odd
// indices with mix_odd.
//
// This code is right, but it uses only half of the GPU. Find out why, and fix it:
//
//   ./lab profile 05-julia/exercises/divergence.cu
//
// The instructions are counted with rounds = 64.
//
// Beyond the right values, the check demands that:
//   - kernels do the work, not the host
//   - a large input is shared among 128 threads or more
//   - a large input is spread over 2 blocks or more
//   - on average, at least 28 of a warp's 32 lanes are active
//   - no work is thrown away: threads run at most 560 instructions for each element
//   - the kernels are your own, not an algorithm of Thrust's or CUB's
#include "common/grid.hpp"
#include "common/thread.cuh"

__device__ unsigned mix_even(unsigned bits, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    bits ^= bits << 13;
    bits ^= bits >> 17;
    bits ^= bits << 5;
  }
  return bits;
}

__device__ unsigned mix_odd(unsigned bits, int rounds) {
  for (int round = 0; round < rounds; ++round) bits = (bits ^ (bits >> 15)) * 0x2c1b3c6d + 1;
  return bits;
}

// TODO: share the work out differently.
__global__ void mix_kernel(unsigned* x, std::size_t n, int rounds) {
  const std::size_t i = lab::thread_index();
  if (i >= n) return;
  if (i % 2 == 0) {
    x[i] = mix_even(x[i], rounds);
  } else {
    x[i] = mix_odd(x[i], rounds);
  }
}

void mix(unsigned* x, std::size_t n, int rounds) {
  if (n == 0) return;
  mix_kernel<<<lab::ceil_div(n, 256), 256>>>(x, n, rounds);
  CUDA_CHECK(cudaGetLastError());
}
