// Counting by a vote. Blocks are a multiple of 32 threads, and *count starts at 0.
#pragma once

#include "../../common/thread.cuh"

// excerpt: kernel
__global__ void count_positive(const float* x, std::size_t n, unsigned* count) {
  const std::size_t i = lab::thread_index();
  const unsigned ballot = __ballot_sync(0xffffffff, i < n && x[i] > 0);
  const int votes = __popc(ballot);  // the number of bits that are set
  if (threadIdx.x % 32 == 0) atomicAdd(count, votes);
}
// end excerpt
