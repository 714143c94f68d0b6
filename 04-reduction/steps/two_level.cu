// Each thread adds up a share by itself, and a second launch adds up the shares. The end of the
// first launch is what guarantees that they are all there.
#include "common/thread.cuh"
#include "reduction.hpp"

namespace {

__device__ float own_share(const float* x, std::size_t n) {
  float sum = 0;
  for (std::size_t i = lab::thread_index(); i < n; i += lab::thread_count()) sum += x[i];
  return sum;
}

__global__ void partial_sums(const float* x, std::size_t n, float* partial) {
  partial[lab::thread_index()] = own_share(x, n);
}

// One block, so only a few hundred atomics are left.
__global__ void add_partial_sums(const float* partial, std::size_t count, float* sum) {
  atomicAdd(sum, own_share(partial, count));
}

}  // namespace

void sum_two_level(const Job& job) {
  auto* partial = static_cast<float*>(job.scratch);
  const unsigned blocks = job.blocks();
  CUDA_CHECK(cudaMemsetAsync(job.sum, 0, sizeof(float)));
  partial_sums<<<blocks, job.threads>>>(job.x, job.n, partial);
  CUDA_CHECK(cudaGetLastError());
  add_partial_sums<<<1, job.threads>>>(partial, std::size_t{blocks} * job.threads, job.sum);
  CUDA_CHECK(cudaGetLastError());
}
