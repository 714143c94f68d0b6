// The dot product: *result = x[0] * y[0] + ... + x[n - 1] * y[n - 1].
//
// All three are in device memory, and *result starts out as garbage. Use one atomic for each block
// at most. The inputs are small whole numbers, so any order of adding gives the exact answer.
#include "common/grid.hpp"
#include "common/thread.cuh"

constexpr unsigned threads = 256;

__global__ void dot_kernel(const float* x, const float* y, std::size_t n, float* result) {
  // TODO: this thread's share, then the block's sum, then the total.
}

void dot(const float* x, const float* y, std::size_t n, float* result) {
  // TODO
}
