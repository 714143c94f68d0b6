#pragma once

constexpr unsigned warp_size = 32;
constexpr unsigned whole_warp = 0xffffffff;

struct Scanned {
  unsigned before;  // the sum of the values of the threads below this one
  unsigned total;
};

// The sum over this lane and those below it. After step k, a lane has the sum of 2^k of them.
__device__ inline unsigned warp_scan(unsigned value) {
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    const unsigned below = __shfl_up_sync(whole_warp, value, distance);
    if (threadIdx.x % warp_size >= distance) value += below;
  }
  return value;
}

// Turns each thread's count into the place where its things begin. Every thread of the block must
// call it, with a barrier between two calls.
template <unsigned threads>
__device__ Scanned block_scan(unsigned value) {
  __shared__ unsigned of_warp[threads / warp_size];
  const unsigned through_me = warp_scan(value);
  if (threadIdx.x % warp_size == warp_size - 1) of_warp[threadIdx.x / warp_size] = through_me;
  __syncthreads();
  Scanned scanned{through_me - value, 0};
  for (unsigned warp = 0; warp < threads / warp_size; ++warp) {
    if (warp < threadIdx.x / warp_size) scanned.before += of_warp[warp];
    scanned.total += of_warp[warp];
  }
  return scanned;
}
