// Seeding, drawing and adding up in one kernel, with no state in memory. The samples are floats,
// and only the sums are doubles.
#pragma once

#include <curand_kernel.h>

#include <cstdint>

#include "../../common/thread.cuh"
#include "sums.hpp"

// excerpt: kernel
template <class F>
__global__ void plain_fused_kernel(F f, std::uint64_t n, std::uint64_t seed, Sums* partial) {
  const std::size_t thread = lab::thread_index();
  curandStatePhilox4_32_10_t state;
  curand_init(seed, /*subsequence=*/thread, /*offset=*/0, &state);
  Sums sums;
  for (std::uint64_t i = thread; i < n; i += lab::thread_count()) {
    float u[F::dimensions];
    for (float& coordinate : u) coordinate = curand_uniform(&state);
    sums.add(f(u), f.typical);
  }
  partial[thread] = sums;
}
// end excerpt

template <class F>
Sums sample_plain_fused(F f, std::uint64_t n, std::uint64_t seed, Sums* partial, unsigned blocks) {
  plain_fused_kernel<<<blocks, block_size>>>(f, n, seed, partial);
  CUDA_CHECK(cudaGetLastError());
  return total_of(partial, std::size_t{blocks} * block_size);
}
