// The dot product: *result = x[0] * y[0] + ... + x[n - 1] * y[n - 1].
//
// All three are in device memory, and *result starts out as garbage. The inputs are small whole
// numbers, so any order of adding gives the exact answer. One atomic for each block is enough.
//
// Beyond the right values, the check demands that:
//   - kernels do the work, not the host
//   - a large input is shared among 128 threads or more
//   - a large input is spread over 2 blocks or more
//   - on average, at least 2 of a warp's 32 lanes are active
//   - copies between host and device come to at most 1 byte for each element
//   - a block makes at most 2 atomic operations on global memory
//   - a warp makes at most 4 atomic operations on shared memory
//   - a block leaves at most 64 bytes for a single thread, or the host, to combine
//   - the kernels are your own, not an algorithm of Thrust's or CUB's
#include "common/grid.hpp"
#include "common/thread.cuh"

constexpr unsigned threads = 256;

__global__ void dot_kernel(const float* x, const float* y, std::size_t n, float* result) {
  // TODO: this thread's share, then the block's sum, then the total.
}

void dot(const float* x, const float* y, std::size_t n, float* result) {
  // TODO
}
