#include "common/grid.hpp"
#include "vector_add.hpp"

namespace {

// __global__ marks a kernel: the host launches it, and every thread of the grid runs it. The
// arguments are copied to the device, so n needs no allocation; the pointers must lead there.
__global__ void add(const float* a, const float* b, float* c, std::size_t n) {
  // The built-in variables have 32 bits, so widen before multiplying.
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];  // the last block may have threads to spare
}

}  // namespace

void add_one_per_thread(const float* a, const float* b, float* c, std::size_t n) {
  if (n == 0) return;  // a launch of no blocks is an error
  add<<<lab::ceil_div(n, block_size), block_size>>>(a, b, c, n);
  CUDA_CHECK(cudaGetLastError());
}
