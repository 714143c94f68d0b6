// What lesson 01 spells out, for the lessons after it: a thread's place in a one-dimensional grid.
#pragma once

#include <cstddef>

namespace lab {

// The built-in variables have 32 bits, so widen before multiplying.
__device__ inline std::size_t thread_index() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ inline std::size_t thread_count() { return std::size_t{gridDim.x} * blockDim.x; }

}  // namespace lab
