// The same tree, with its levels inside a warp done in registers: one barrier in place of ten.
#include "block_sum.cuh"
#include "common/thread.cuh"
#include "reduction.hpp"

namespace {

__global__ void block_sums(const float* x, std::size_t n, float* sums) {
  float sum = 0;
  for (std::size_t i = lab::thread_index(); i < n; i += lab::thread_count()) sum += x[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

}  // namespace

void sum_shuffle(const Job& job) {
  auto* partial = static_cast<float*>(job.scratch);
  const unsigned blocks = job.blocks();
  block_sums<<<blocks, job.threads>>>(job.x, job.n, partial);
  CUDA_CHECK(cudaGetLastError());
  block_sums<<<1, job.threads>>>(partial, blocks, job.sum);
  CUDA_CHECK(cudaGetLastError());
}
