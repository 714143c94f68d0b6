// Still one pointer, but the driver is told what is coming, and moves the pages in bulk.
#include "common/grid.hpp"
#include "routes.hpp"

namespace {

// The advice says where the pages belong from now on, and the prefetch takes them there.
void move(void* managed, std::size_t bytes, int device) {
#if CUDART_VERSION >= 13000
  const cudaMemLocation there{
      device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
  CUDA_CHECK(cudaMemAdvise(managed, bytes, cudaMemAdviseSetPreferredLocation, there));
  CUDA_CHECK(cudaMemPrefetchAsync(managed, bytes, there, 0));
#else
  CUDA_CHECK(cudaMemAdvise(managed, bytes, cudaMemAdviseSetPreferredLocation, device));
  CUDA_CHECK(cudaMemPrefetchAsync(managed, bytes, device));
#endif
}

}  // namespace

Route prefetch_route(std::size_t bytes) {
  Route route = on_demand_route(bytes);
  // Under WSL and on Jetson there is no paging on demand, and both calls would fail. The driver
  // there makes all managed memory ready at each launch.
  if (lab::device_attribute(cudaDevAttrConcurrentManagedAccess) == 0) return route;

  int device = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  const Route plain = route;
  route.to_device = [=] { move(plain.device, bytes, device); };
  route.to_host = [=] {
    move(plain.host, bytes, cudaCpuDeviceId);
    plain.to_host();
  };
  route.to_host();  // so that the host's first writes find their pages ready too
  return route;
}
