// Lesson 02's stored states, with each random number used where it is drawn. All of it is in
// double.
//
// In every step, `f` takes a point in the unit cube of F::dimensions, and `f.typical` is any value
// that it takes. `states` and `partial` are in device memory, with an entry for each thread.
#pragma once

#include <curand_kernel.h>

#include <cstdint>

#include "../../common/thread.cuh"
#include "sums.hpp"

__global__ void seed_kernel(curandStateXORWOW* states, std::uint64_t seed) {
  curand_init(seed, lab::thread_index(), 0, &states[lab::thread_index()]);
}

// excerpt: kernel
template <class F>
__global__ void per_thread_kernel(F f, std::uint64_t n, curandStateXORWOW* states, Sums* partial) {
  const std::size_t thread = lab::thread_index();
  curandStateXORWOW state = states[thread];
  Sums sums;
  for (std::uint64_t i = thread; i < n; i += lab::thread_count()) {
    double u[F::dimensions];
    for (double& coordinate : u) coordinate = curand_uniform_double(&state);
    sums.add(f(u), f.typical);
  }
  states[thread] = state;
  partial[thread] = sums;
}
// end excerpt

template <class F>
Sums sample_per_thread(F f, std::uint64_t n, curandStateXORWOW* states, Sums* partial,
                       unsigned blocks) {
  per_thread_kernel<<<blocks, block_size>>>(f, n, states, partial);
  CUDA_CHECK(cudaGetLastError());
  return total_of(partial, std::size_t{blocks} * block_size);
}
