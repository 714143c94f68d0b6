// Scale one array and add it to another: y[i] = a * x[i] + y[i], for every i below n.
//
// x and y are in device memory. n may be 0, or far more than one block has threads.
//
// Beyond the right values, the check demands that:
//   - kernels do the work, not the host
//   - a large input is shared among 128 threads or more
//   - a large input is spread over 2 blocks or more
//   - on average, at least 2 of a warp's 32 lanes are active
//   - global accesses are coalesced: at most 5 times the sectors that their bytes need
//   - the kernels are your own, not an algorithm of Thrust's or CUB's
#include "common/grid.hpp"

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n) {
  // TODO: find this thread's elements, and update each.
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  // TODO: launch enough threads. This is one.
  saxpy_kernel<<<1, 1>>>(a, x, y, n);
  CUDA_CHECK(cudaGetLastError());
}
