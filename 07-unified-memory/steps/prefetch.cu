// Still one pointer, but the driver is told what is coming, and moves the pages in bulk.
#include "common/grid.hpp"
#include "routes.hpp"

namespace {

// CUDA 13 names a place with a struct, and CUDA 12 with a device's number.
#if CUDART_VERSION >= 13000
cudaMemLocation place(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}
#else
int place(int device) { return device; }
#endif

void move(void* managed, std::size_t bytes, int device) {
  CUDA_CHECK(cudaMemPrefetchAsync(managed, bytes, place(device), 0));  // no flags, default stream
}

}  // namespace

Route prefetch_route(std::size_t bytes) {
  Route route = on_demand_route(bytes);
  // Under WSL and on Jetson there is no paging on demand, and both calls would fail. The driver
  // there makes all managed memory ready at each launch.
  if (lab::device_attribute(cudaDevAttrConcurrentManagedAccess) == 0) return route;

  int device = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  // Advice says where the pages belong. Give it once: changing it takes half as long as a move.
  CUDA_CHECK(cudaMemAdvise(route.device, bytes, cudaMemAdviseSetPreferredLocation, place(device)));
  const Route plain = route;
  route.to_device = [=] { move(plain.device, bytes, device); };
  route.to_host = [=] {
    move(plain.host, bytes, cudaCpuDeviceId);
    plain.to_host();
  };
  route.to_host();  // so that the host's first writes find their pages ready too
  return route;
}
