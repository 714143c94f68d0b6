// Scale one array and add it to another: y[i] = a * x[i] + y[i], for every i below n.
//
// x and y are in device memory. n may be 0, or far more than one block has threads.
#include "common/grid.hpp"

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n) {
  // TODO: find this thread's elements, and update each.
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  // TODO: launch enough threads. This is one.
  saxpy_kernel<<<1, 1>>>(a, x, y, n);
  CUDA_CHECK(cudaGetLastError());
}
