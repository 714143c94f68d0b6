// Philox makes its numbers by scrambling a counter, so jumping anywhere in it is free. Let the
// element's index be the counter: nothing is stored, and which thread does the work cannot matter.
#include <curand_kernel.h>

#include "common/check.hpp"
#include "common/thread.cuh"
#include "generators.hpp"

namespace {

// Enough to spread the cost of starting a thread, and of expanding the seed into Philox's ten keys.
constexpr unsigned groups_per_thread = 4;
constexpr unsigned tile_size = groups_per_thread * block_size;

template <Distribution distribution>
__device__ float4 four_values(std::uint64_t seed, std::size_t group) {
  curandStatePhilox4_32_10_t state;  // the compiler keeps only what is used, in registers
  curand_init(seed, /*subsequence=*/0, /*offset=*/4 * group, &state);
  return distribution == Distribution::uniform ? curand_uniform4(&state) : curand_normal4(&state);
}

// A block writes one unbroken tile at a time: memory is fastest when all write near one another.
template <Distribution distribution>
__global__ void draw(float* out, std::size_t n, std::uint64_t seed) {
  const std::size_t groups = n / 4;
  for (std::size_t tile = blockIdx.x; tile * tile_size < groups; tile += gridDim.x) {
    const std::size_t first = tile * tile_size + threadIdx.x;
    float4 values[groups_per_thread];
    for (unsigned k = 0; k < groups_per_thread; ++k) {
      values[k] = four_values<distribution>(seed, first + k * block_size);
    }
    for (unsigned k = 0; k < groups_per_thread; ++k) {
      if (first + k * block_size < groups) {
        reinterpret_cast<float4*>(out)[first + k * block_size] = values[k];
      }
    }
  }
  if (lab::thread_index() == 0) {
    const float4 last = four_values<distribution>(seed, groups);
    if (n % 4 > 0) out[4 * groups] = last.x;
    if (n % 4 > 1) out[4 * groups + 1] = last.y;
    if (n % 4 > 2) out[4 * groups + 2] = last.z;
  }
}

}  // namespace

Source stateless(const Request& request) {
  const unsigned blocks = request.blocks != 0 ? request.blocks : request.n / 4 / tile_size + 1;
  const auto kernel = request.distribution == Distribution::uniform ? draw<Distribution::uniform>
                                                                    : draw<Distribution::normal>;
  return {.draw = [=] {
    kernel<<<blocks, block_size>>>(request.out, request.n, request.seed);
    CUDA_CHECK(cudaGetLastError());
  }};
}
