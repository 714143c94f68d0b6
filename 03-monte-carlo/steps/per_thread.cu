// Lesson 02's stored states, with the samples used where they are drawn. All of it in double.
#include <curand_kernel.h>

#include <memory>

#include "common/thread.cuh"
#include "workspace.hpp"

namespace {

__global__ void seed_states(curandStateXORWOW* states, std::uint64_t seed) {
  curand_init(seed, lab::thread_index(), 0, &states[lab::thread_index()]);
}

template <class F>
__global__ void sample(F f, std::uint64_t count, curandStateXORWOW* states, Sums* partial) {
  const std::size_t thread = lab::thread_index();
  curandStateXORWOW state = states[thread];
  Sums sums = partial[thread];
  for (std::uint64_t i = thread; i < count; i += lab::thread_count()) {
    double u[F::dimensions];
    for (double& coordinate : u) coordinate = curand_uniform_double(&state);
    sums.add(f(u), f.typical);
  }
  partial[thread] = sums;
  states[thread] = state;
}

}  // namespace

Method per_thread(const Problem& problem, Workspace& workspace) {
  const unsigned blocks = blocks_to_share(problem.n);
  const std::shared_ptr states =
      lab::device_array<curandStateXORWOW>(std::size_t{blocks} * block_size);
  const auto seed = [=] {
    seed_states<<<blocks, block_size>>>(states.get(), problem.seed);
    CUDA_CHECK(cudaGetLastError());
  };
  const auto integrate = [=, &workspace](auto f) {
    const Sums sums =
        workspace.add_up(blocks, problem.n, [&](std::uint64_t first, std::uint64_t last) {
          sample<<<blocks, block_size>>>(f, last - first, states.get(), workspace.partial.get());
        });
    return estimate_from(sums, f.typical, problem.n);
  };
  return {seed, [=] { return with_integrand<double>(problem, integrate); }};
}
