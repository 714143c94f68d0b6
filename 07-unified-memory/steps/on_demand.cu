// One pointer for both sides, and no copies in the code. Whoever touches a page that is on the
// other side stalls until the driver has moved it.
#include <memory>

#include "common/owners.hpp"
#include "routes.hpp"

Route on_demand_route(std::size_t bytes) {
  char* managed = nullptr;
  CUDA_CHECK(cudaMallocManaged(&managed, bytes));
  const std::shared_ptr owner = lab::DevicePtr<char>(managed);
  return {.host = managed,
          .device = managed,
          .to_device = [owner] {},
          // No copy waits for the kernels now, so the host must.
          .to_host = [] { CUDA_CHECK(cudaDeviceSynchronize()); }};
}
