// A generator for each thread, kept in device memory from one launch to the next.
#include <curand_kernel.h>

#include <memory>

#include "common/grid.hpp"
#include "common/owners.hpp"
#include "common/thread.cuh"
#include "generators.hpp"

namespace {

// One seed for all, and a subsequence for each. Subsequences start 2^67 draws apart, so they cannot
// meet; jumping that far is what makes this kernel slow. The offset would skip draws within one.
__global__ void seed_states(curandStateXORWOW* states, std::uint64_t seed) {
  const std::size_t thread = lab::thread_index();
  curand_init(seed, /*subsequence=*/thread, /*offset=*/0, &states[thread]);
}

__global__ void draw(curandStateXORWOW* states, float* out, std::size_t n,
                     Distribution distribution) {
  const std::size_t thread = lab::thread_index();
  curandStateXORWOW state = states[thread];  // work on a copy, in registers
  for (std::size_t i = thread; i < n; i += lab::thread_count()) {
    out[i] = distribution == Distribution::uniform ? curand_uniform(&state) : curand_normal(&state);
  }
  states[thread] = state;  // so that the next launch goes on from here
}

}  // namespace

Source stored_state(const Request& request) {
  const unsigned blocks =
      request.blocks != 0 ? request.blocks : lab::blocks_for(request.n, block_size);
  const std::shared_ptr states =
      lab::device_array<curandStateXORWOW>(std::size_t{blocks} * block_size);
  return {.seed =
              [=] {
                seed_states<<<blocks, block_size>>>(states.get(), request.seed);
                CUDA_CHECK(cudaGetLastError());
              },
          .draw =
              [=] {
                draw<<<blocks, block_size>>>(states.get(), request.out, request.n,
                                             request.distribution);
                CUDA_CHECK(cudaGetLastError());
              }};
}
