#include "common/grid.hpp"
#include "common/owners.hpp"
#include "common/thread.cuh"

__global__ void clamp_kernel(float* x, std::size_t n, float low, float high) {
  for (std::size_t i = lab::thread_index(); i < n; i += lab::thread_count()) {
    x[i] = fminf(fmaxf(x[i], low), high);
  }
}

extern "C" int clamp_floats(float* x, std::size_t n, float low, float high) {
  if ((x == nullptr && n > 0) || low > high) return 1;
  if (n == 0) return 0;
  try {
    const auto on_device = lab::device_array<float>(n);
    CUDA_CHECK(cudaMemcpy(on_device.get(), x, n * sizeof(float), cudaMemcpyHostToDevice));
    clamp_kernel<<<lab::blocks_for(n, 256), 256>>>(on_device.get(), n, low, high);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(x, on_device.get(), n * sizeof(float), cudaMemcpyDeviceToHost));
    return 0;
  } catch (...) {
    return 2;
  }
}
