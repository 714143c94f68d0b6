#include "common/grid.hpp"
#include "common/thread.cuh"

__global__ void count_bytes(const unsigned char* bytes, std::size_t n, unsigned* counts) {
  for (std::size_t i = lab::thread_index(); i < n; i += lab::thread_count()) {
    atomicAdd(&counts[bytes[i]], 1);
  }
}

unsigned* histogram(const unsigned char* bytes, std::size_t n) {
  unsigned* counts = nullptr;
  CUDA_CHECK(cudaMallocManaged(&counts, 256 * sizeof(unsigned)));
  for (int value = 0; value < 256; ++value) counts[value] = 0;
  count_bytes<<<lab::blocks_for(n, 256), 256>>>(bytes, n, counts);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());
  return counts;
}
