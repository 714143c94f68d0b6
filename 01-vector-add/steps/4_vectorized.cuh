// Latency hiding. Memory is slow to answer but serves many requests at once, so it is kept busy
// only if the bytes in flight reach bandwidth x latency. A load of 16 bytes puts four times as many
// in flight as a load of one float.
#pragma once

#include "../../common/grid.hpp"

// A float4 must lie on a 16-byte boundary, as the start of anything from cudaMalloc does.
// excerpt: kernel
__global__ void add_vectorized(const float* a, const float* b, float* c, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n / 4) {
    const float4 x = reinterpret_cast<const float4*>(a)[i];
    const float4 y = reinterpret_cast<const float4*>(b)[i];
    reinterpret_cast<float4*>(c)[i] = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
  } else {
    for (std::size_t rest = 4 * i; rest < n; ++rest) c[rest] = a[rest] + b[rest];  // at most three
  }
}
// end excerpt

constexpr unsigned largest_block = 1024;  // worth a few tenths of a percent here

inline unsigned vectorized_blocks(std::size_t n) {
  return lab::ceil_div(lab::ceil_div(n, 4), largest_block);
}

inline void launch_vectorized(const float* a, const float* b, float* c, std::size_t n) {
  if (n == 0) return;
  add_vectorized<<<vectorized_blocks(n), largest_block>>>(a, b, c, n);
  CUDA_CHECK(cudaGetLastError());
}
