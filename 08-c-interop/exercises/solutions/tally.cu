#include "common/grid.hpp"
#include "common/owners.hpp"
#include "common/thread.cuh"

struct tally {
  std::size_t n;
  lab::DevicePtr<float> totals = lab::device_array<float>(n);
  lab::DevicePtr<float> incoming = lab::device_array<float>(n);
};

__global__ void accumulate(const float* x, float* totals, std::size_t n) {
  const std::size_t i = lab::thread_index();
  if (i < n) totals[i] += x[i];
}

extern "C" tally* tally_create(std::size_t n) try {
  std::unique_ptr<tally> handle(new tally{n});
  if (n > 0) CUDA_CHECK(cudaMemset(handle->totals.get(), 0, n * sizeof(float)));
  return handle.release();
} catch (...) {
  return nullptr;
}

extern "C" int tally_add(tally* handle, const float* x) {
  const std::size_t n = handle->n;
  if (n == 0) return 0;
  if (cudaMemcpy(handle->incoming.get(), x, n * sizeof(float), cudaMemcpyHostToDevice) !=
      cudaSuccess)
    return 1;
  accumulate<<<lab::ceil_div(n, 256), 256>>>(handle->incoming.get(), handle->totals.get(), n);
  return cudaGetLastError() != cudaSuccess;
}

extern "C" int tally_read(tally* handle, float* totals) {
  return cudaMemcpy(totals, handle->totals.get(), handle->n * sizeof(float),
                    cudaMemcpyDeviceToHost) != cudaSuccess;
}

extern "C" void tally_destroy(tally* handle) { delete handle; }
