#include "common/grid.hpp"
#include "common/thread.cuh"

constexpr int long_segment = 256;

__global__ void label_one(int* labels, int begin, int length, int segment) {
  const int i = static_cast<int>(lab::thread_index());
  if (i < length) labels[begin + i] = segment;
}

__global__ void label_segments(const int* starts, int count, int* labels) {
  const int segment = static_cast<int>(lab::thread_index());
  if (segment >= count) return;
  const int begin = starts[segment];
  const int length = starts[segment + 1] - begin;
  if (length >= long_segment) {
    label_one<<<lab::ceil_div(length, 64), 64, 0, cudaStreamFireAndForget>>>(labels, begin, length,
                                                                             segment);
    if (cudaGetLastError() == cudaSuccess) return;
  }
  for (int i = 0; i < length; ++i) labels[begin + i] = segment;
}

void label(const int* starts, int count, int* labels) {
  if (count == 0) return;
  label_segments<<<lab::ceil_div(count, 128), 128>>>(starts, count, labels);
  CUDA_CHECK(cudaGetLastError());
}
