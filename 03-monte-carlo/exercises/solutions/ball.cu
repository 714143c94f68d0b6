#include <curand_kernel.h>

#include <vector>

#include "common/grid.hpp"
#include "common/owners.hpp"
#include "common/thread.cuh"

__global__ void throw_darts(std::size_t n, float radius, unsigned long long seed, unsigned* hits) {
  unsigned mine = 0;
  for (std::size_t i = lab::thread_index(); i < n; i += lab::thread_count()) {
    curandStatePhilox4_32_10_t state;
    curand_init(seed, i, 0, &state);
    const float4 u = curand_uniform4(&state);
    mine += u.x * u.x + u.y * u.y + u.z * u.z < radius * radius;
  }
  hits[lab::thread_index()] = mine;
}

double ball_volume(std::size_t n, float radius, unsigned long long seed) {
  if (n == 0) return 0;
  const unsigned blocks = lab::blocks_for(n, 256);
  std::vector<unsigned> counts(std::size_t{blocks} * 256);
  const auto hits = lab::device_array<unsigned>(counts.size());
  throw_darts<<<blocks, 256>>>(n, radius, seed, hits.get());
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(counts.data(), hits.get(), counts.size() * sizeof(unsigned),
                        cudaMemcpyDeviceToHost));
  double inside = 0;
  for (const unsigned count : counts) inside += count;
  return 8 * inside / static_cast<double>(n);
}
