// Step 1: a generator for each thread, kept in device memory from one launch to the next.
// `states` has one entry for each thread, so seeding and drawing must use the same number of
// blocks.
#pragma once

#include <curand_kernel.h>

#include "../../common/check.hpp"
#include "../../common/grid.hpp"
#include "../../common/thread.cuh"
#include "distribution.hpp"

// One seed for all threads, and a subsequence for each. Subsequences start 2^67 draws apart, so
// they cannot overlap. Jumping that far is slow, which is why it is done once, in a kernel of its
// own.
// excerpt: seed
__global__ void seed_kernel(curandStateXORWOW* states, std::uint64_t seed) {
  const std::size_t thread = lab::thread_index();
  curand_init(seed, /*subsequence=*/thread, /*offset=*/0, &states[thread]);
}
// end excerpt

// excerpt: draw
__global__ void stored_state_kernel(curandStateXORWOW* states, float* out, std::size_t n,
                                    Distribution distribution) {
  const std::size_t thread = lab::thread_index();
  curandStateXORWOW state = states[thread];  // work on a copy, in registers
  for (std::size_t i = thread; i < n; i += lab::thread_count()) {
    out[i] = distribution == Distribution::uniform ? curand_uniform(&state) : curand_normal(&state);
  }
  states[thread] = state;  // so that the next launch goes on from here
}
// end excerpt

// Seeding a state costs about as much as a thousand draws, so a small array gets few threads.
inline unsigned stored_state_blocks(std::size_t n) {
  constexpr std::size_t least_draws_per_thread = 64;
  return lab::blocks_for(lab::ceil_div(n, least_draws_per_thread), block_size);
}

inline void seed_states(curandStateXORWOW* states, unsigned blocks, std::uint64_t seed) {
  seed_kernel<<<blocks, block_size>>>(states, seed);
  CUDA_CHECK(cudaGetLastError());
}

inline void draw_stored_state(curandStateXORWOW* states, unsigned blocks, float* out, std::size_t n,
                              Distribution distribution) {
  stored_state_kernel<<<blocks, block_size>>>(states, out, n, distribution);
  CUDA_CHECK(cudaGetLastError());
}
