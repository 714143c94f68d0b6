// Two arrays, and a copy each way. The driver must pass pageable memory through a pinned buffer of
// its own, so the CPU copies every byte too.
#include <memory>

#include "common/owners.hpp"
#include "routes.hpp"

Route explicit_route(std::size_t bytes) {
  const std::shared_ptr<char[]> host(new char[bytes]);
  const std::shared_ptr device = lab::device_array<char>(bytes);
  return {
      .host = host.get(),
      .device = device.get(),
      .to_device =
          [=] { CUDA_CHECK(cudaMemcpy(device.get(), host.get(), bytes, cudaMemcpyHostToDevice)); },
      .to_host =
          [=] { CUDA_CHECK(cudaMemcpy(host.get(), device.get(), bytes, cudaMemcpyDeviceToHost)); }};
}
