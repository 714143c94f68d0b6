// Step 1: lesson 02's stored states, with each random number used where it is drawn. All of it is
// in double. For n samples, `states` needs sampling_threads(n) entries.
#pragma once

#include <curand_kernel.h>

#include "../../common/thread.cuh"
#include "estimate.hpp"
#include "partial_sums.cuh"
#include "slices.hpp"

__global__ void seed_kernel(curandStateXORWOW* states, std::uint64_t seed) {
  curand_init(seed, lab::thread_index(), 0, &states[lab::thread_index()]);
}

// excerpt: kernel
template <class F>
__global__ void per_thread_kernel(F f, std::uint64_t count, curandStateXORWOW* states,
                                  Sums* partial) {
  const std::size_t thread = lab::thread_index();
  curandStateXORWOW state = states[thread];
  Sums sums;
  for (std::uint64_t i = thread; i < count; i += lab::thread_count()) {
    double u[F::dimensions];
    for (double& coordinate : u) coordinate = curand_uniform_double(&state);
    sums.add(f(u), f.typical);
  }
  states[thread] = state;
  store_block_sum(sums, partial);
}
// end excerpt

inline void seed_states(curandStateXORWOW* states, std::uint64_t n, std::uint64_t seed) {
  seed_kernel<<<sampling_blocks(n), block_size>>>(states, seed);
  CUDA_CHECK(cudaGetLastError());
}

template <class F>
Estimate integrate_per_thread(OnUnitCube<F, double> f, std::uint64_t n, curandStateXORWOW* states,
                              const PartialSums& partial) {
  const unsigned blocks = sampling_blocks(n);
  Sums total;
  for (Slices slice(n); slice.next();) {
    per_thread_kernel<<<blocks, block_size>>>(f, slice.size(), states, partial.get());
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
    total += add_up(partial, blocks);
  }
  return estimate_from(total, f.typical, n, double_rounding(n, blocks * block_size));
}
