// The same copies from memory that the system has promised not to move, so the device fetches it
// directly. Nothing is faster; but pinning takes time, and the pages are lost to everything else.
#include <memory>

#include "common/owners.hpp"
#include "routes.hpp"

Route pinned_route(std::size_t bytes) {
  char* pinned = nullptr;
  CUDA_CHECK(cudaMallocHost(&pinned, bytes));
  const std::shared_ptr host = lab::PinnedPtr<char>(pinned);
  const std::shared_ptr device = lab::device_array<char>(bytes);
  return {
      .host = host.get(),
      .device = device.get(),
      .to_device =
          [=] {
            CUDA_CHECK(cudaMemcpyAsync(device.get(), host.get(), bytes, cudaMemcpyHostToDevice));
          },
      .to_host =
          [=] { CUDA_CHECK(cudaMemcpy(host.get(), device.get(), bytes, cudaMemcpyDeviceToHost)); }};
}
