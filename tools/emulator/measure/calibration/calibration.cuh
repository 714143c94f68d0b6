// The small benchmarks from which constants.py works out the time model's constants. That file
// knows how many times each one repeats its work.
#pragma once

#include "../measure.cuh"

inline int multiprocessors() {
  int count = 0;
  cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
  return count;
}
