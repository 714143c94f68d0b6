// Count how often each of the 256 byte values occurs, with no cudaMemcpy anywhere.
//
// `bytes` is managed, and was written by the host. Return 256 counts in new managed memory. The
// caller reads them on the host at once, and frees them with cudaFree.
#include "common/grid.hpp"
#include "common/thread.cuh"

__global__ void count_bytes(const unsigned char* bytes, std::size_t n, unsigned* counts) {
  // TODO
}

unsigned* histogram(const unsigned char* bytes, std::size_t n) {
  // TODO
  return nullptr;
}
