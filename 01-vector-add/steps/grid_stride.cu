// Several elements to a thread again, but a whole grid apart, so that neighbours stay neighbours.
#include "common/grid.hpp"
#include "vector_add.hpp"

namespace {

__global__ void add(const float* a, const float* b, float* c, std::size_t n) {
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = first; i < n; i += stride) c[i] = a[i] + b[i];
}

}  // namespace

void add_grid_stride(const float* a, const float* b, float* c, std::size_t n) {
  if (n == 0) return;
  // Any grid gives the right answer, so size it to the device and not to the data.
  add<<<lab::blocks_for(n, block_size), block_size>>>(a, b, c, n);
  CUDA_CHECK(cudaGetLastError());
}
