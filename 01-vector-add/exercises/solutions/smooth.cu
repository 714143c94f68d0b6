#include "common/grid.hpp"
#include "common/owners.hpp"

__global__ void smooth_kernel(const float* in, float* out, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float left = in[i > 0 ? i - 1 : i];
  const float right = in[i + 1 < n ? i + 1 : i];
  out[i] = (left + 2 * in[i] + right) / 4;
}

void smooth(const float* host_in, float* host_out, std::size_t n) {
  if (n == 0) return;
  const std::size_t bytes = n * sizeof(float);
  float* in = nullptr;
  float* out = nullptr;
  CUDA_CHECK(cudaMalloc(&in, bytes));
  const lab::DevicePtr<float> in_owner(in);
  CUDA_CHECK(cudaMalloc(&out, bytes));
  const lab::DevicePtr<float> out_owner(out);

  CUDA_CHECK(cudaMemcpy(in, host_in, bytes, cudaMemcpyHostToDevice));
  smooth_kernel<<<lab::ceil_div(n, 256), 256>>>(in, out, n);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(host_out, out, bytes, cudaMemcpyDeviceToHost));
}
