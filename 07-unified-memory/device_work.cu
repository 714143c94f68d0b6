#include "device_work.hpp"

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include "common/grid.hpp"
#include "common/thread.cuh"

namespace {

__device__ unsigned sink;

__global__ void touch(const uint4* data, std::size_t count) {
  unsigned bits = 0;
  for (std::size_t i = lab::thread_index(); i < count; i += lab::thread_count()) {
    const uint4 four = data[i];
    bits ^= four.x ^ four.y ^ four.z ^ four.w;
  }
  if (bits == 1) atomicOr(&sink, bits);  // the compiler drops loads whose values can never matter
}

}  // namespace

void sort_on_device(const Keys& keys, lab::Scratch& scratch) {
  keys.with_type([&](auto span) {
    thrust::sort(thrust::device(scratch), span.data(), span.data() + span.size());
  });
}

void touch_on_device(const Keys& keys) {
  const std::size_t count = keys.bytes() / sizeof(uint4);
  touch<<<lab::blocks_for(count, 256), 256>>>(static_cast<const uint4*>(keys.data), count);
  CUDA_CHECK(cudaGetLastError());
}
