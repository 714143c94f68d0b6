#pragma once

#include "status.hpp"

// excerpt: launched
// Whether this thread's last launch was accepted. The host does not learn of one that was not.
__device__ inline bool launched(Status* status) {
  if (cudaGetLastError() == cudaSuccess) return true;
  atomicExch(reinterpret_cast<unsigned*>(status), static_cast<unsigned>(Status::launch_failed));
  return false;
}
// end excerpt
