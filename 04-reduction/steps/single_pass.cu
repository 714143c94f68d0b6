// One launch: wide loads, sums in double, and the block that finishes last adds up the rest. It
// adds them in the order of their blocks, not of their arrival, so every run gives the same bits.
#include <algorithm>

#include "block_sum.cuh"
#include "last_block.cuh"
#include "reduction.hpp"
#include "tiles.cuh"

namespace {

__device__ unsigned finished = 0;

__global__ void __launch_bounds__(most_threads)
    sum_all(const float* x, std::size_t n, double* partial, float* result) {
  double sum = 0;
  const std::size_t tiles = tile_count(n, blockDim.x);
  for (std::size_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    read_tile(x, n, tile, [&](float value) { sum += value; });
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;

  if (!is_last_block(&finished)) return;
  sum = 0;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x) sum += partial[block];
  sum = block_sum(sum);
  if (threadIdx.x == 0) *result = static_cast<float>(sum);
}

}  // namespace

void sum_single_pass(const Job& job) {
  const unsigned blocks = std::clamp<std::size_t>(tile_count(job.n, job.threads), 1, job.blocks);
  sum_all<<<blocks, job.threads>>>(job.x, job.n, static_cast<double*>(job.scratch), job.sum);
  CUDA_CHECK(cudaGetLastError());
}
