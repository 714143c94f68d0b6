// One launch: wide loads, sums in double, and the grid's last block collects the others' sums. It
// adds them in the order of their blocks, not of their arrival, so every run gives the same bits.
#include <algorithm>

#include "block_sum.cuh"
#include "reduction.hpp"
#include "tiles.cuh"

namespace {

// A sum travels inside the atomic, so it needs no fence. It is stored with its bits flipped, which
// leaves 0 free to mean "empty": no sum of floats has every bit set.
__device__ unsigned long long mailboxes[most_blocks];

__device__ void post(unsigned block, double sum) {
  atomicExch(&mailboxes[block], ~__double_as_longlong(sum));
}

// Waiting for another block is safe only because no other block waits: whatever order they start
// in, they all end. It leaves the mailbox empty for the next launch.
__device__ double collect(unsigned block) {
  unsigned long long letter = 0;
  while (letter == 0) letter = atomicExch(&mailboxes[block], 0);
  return __longlong_as_double(~letter);
}

__global__ void __launch_bounds__(most_threads)
    sum_all(const float* x, std::size_t n, float* result) {
  double sum = 0;
  for (std::size_t tile = blockIdx.x; tile_exists(n, tile); tile += gridDim.x) {
    read_tile(x, n, tile, [&](float value) { sum += value; });
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) post(blockIdx.x, sum);
  if (blockIdx.x != gridDim.x - 1) return;

  sum = 0;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x) sum += collect(block);
  __syncthreads();
  sum = block_sum(sum);
  if (threadIdx.x == 0) *result = static_cast<float>(sum);
}

}  // namespace

void sum_single_pass(const Job& job) {
  // Large blocks would leave some multiprocessors with no part of a small input.
  constexpr std::size_t small_input = 1 << 21;
  const unsigned threads = job.n < small_input ? std::min(job.threads, 256U) : job.threads;
  // More blocks than run at once, so that a multiprocessor which is ahead takes on more of them.
  const unsigned blocks = std::clamp<std::size_t>(tile_count(job.n, threads), 1, job.block_limit);
  sum_all<<<blocks, threads>>>(job.x, job.n, job.sum);
  CUDA_CHECK(cudaGetLastError());
}
