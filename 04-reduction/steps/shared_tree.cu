// A block's threads combine their shares in shared memory, pair by pair, so that only one partial
// sum leaves each block.
#include "common/thread.cuh"
#include "reduction.hpp"

namespace {

__global__ void block_sums(const float* x, std::size_t n, float* sums) {
  extern __shared__ float tree[];  // one copy for each block; the launch gives its size
  float sum = 0;
  for (std::size_t i = lab::thread_index(); i < n; i += lab::thread_count()) sum += x[i];
  tree[threadIdx.x] = sum;

  // Fold the upper half onto the lower. Rounding up keeps the middle one when the count is odd.
  for (unsigned count = blockDim.x; count > 1; count = (count + 1) / 2) {
    __syncthreads();  // every thread comes here, whether or not it has anything left to add
    const unsigned partner = threadIdx.x + (count + 1) / 2;
    if (partner < count) tree[threadIdx.x] += tree[partner];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = tree[0];
}

}  // namespace

void sum_shared_tree(const Job& job) {
  auto* partial = static_cast<float*>(job.scratch);
  const unsigned blocks = job.blocks();
  const std::size_t shared_bytes = job.threads * sizeof(float);
  block_sums<<<blocks, job.threads, shared_bytes>>>(job.x, job.n, partial);
  CUDA_CHECK(cudaGetLastError());
  block_sums<<<1, job.threads, shared_bytes>>>(partial, blocks, job.sum);
  CUDA_CHECK(cudaGetLastError());
}
