// The first stage of a scan: each block scans its own part of the array.
#pragma once

#include "../../common/thread.cuh"

// excerpt: kernel
// Launch it with a thread for each element, and a float of dynamic shared memory for each thread.
__global__ void scan_blocks(const float* x, std::size_t n, float* scanned, float* block_totals) {
  extern __shared__ float sums[];
  const std::size_t i = lab::thread_index();
  sums[threadIdx.x] = i < n ? x[i] : 0;
  for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
    __syncthreads();  // the last level's sums have been written
    const float before = threadIdx.x >= distance ? sums[threadIdx.x - distance] : 0;
    __syncthreads();  // and have been read, so they may change
    sums[threadIdx.x] += before;
  }
  if (i < n) scanned[i] = sums[threadIdx.x];
  if (threadIdx.x == blockDim.x - 1) block_totals[blockIdx.x] = sums[threadIdx.x];
}
// end excerpt
