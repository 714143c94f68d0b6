// Every thread adds its element to the one total. The atomic makes them take turns.
#include "common/thread.cuh"
#include "reduction.hpp"

namespace {

__global__ void add_each(const float* x, std::size_t n, float* sum) {
  const std::size_t i = lab::thread_index();
  if (i < n) atomicAdd(sum, x[i]);
}

}  // namespace

void sum_atomic(const Job& job) {
  CUDA_CHECK(cudaMemsetAsync(job.sum, 0, sizeof(float)));
  if (job.n == 0) return;
  add_each<<<lab::ceil_div(job.n, job.threads), job.threads>>>(job.x, job.n, job.sum);
  CUDA_CHECK(cudaGetLastError());
}
