#include "common/grid.hpp"
#include "common/thread.cuh"

constexpr unsigned threads = 256;

__global__ void dot_kernel(const float* x, const float* y, std::size_t n, float* result) {
  __shared__ float of_warp[threads / 32];
  float sum = 0;
  for (std::size_t i = lab::thread_index(); i < n; i += lab::thread_count()) sum += x[i] * y[i];
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(0xffffffff, sum, distance);
  }
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (unsigned warp = 1; warp < threads / 32; ++warp) sum += of_warp[warp];
    atomicAdd(result, sum);
  }
}

void dot(const float* x, const float* y, std::size_t n, float* result) {
  CUDA_CHECK(cudaMemsetAsync(result, 0, sizeof(float)));
  dot_kernel<<<lab::blocks_for(n, threads), threads>>>(x, y, n, result);
  CUDA_CHECK(cudaGetLastError());
}
