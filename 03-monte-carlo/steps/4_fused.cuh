// `plain-fused`, tuned: a cheaper generator, and samples that are added in groups, as floats.
//
// Compile it with -prec-sqrt=false -ftz=true. The approximate square root is off by at most two
// units in the last place, which `float_rounding` allows for. Guarding it against subnormal
// numbers, which no sample is, would take a quarter of the instructions.
#pragma once

#include "../../common/thread.cuh"
#include "parts/estimate.hpp"
#include "parts/partial_sums.cuh"
#include "parts/slices.hpp"
#include "parts/xoshiro.cuh"

// A group's samples are added as floats, which loses next to nothing and saves most of the slow
// conversions to double. Their square roots do not depend on each other, so the GPU can issue one
// while another is still in the pipeline. That is instruction-level parallelism.
constexpr unsigned group_size = 64;
constexpr unsigned run_size = 8;  // eight sums of eight round far less than one sum of 64

// excerpt: group
template <unsigned size, class F>
__device__ __forceinline__ Sums sample_group(F f, Xoshiro& generator) {
  float values = 0;
  float squares = 0;
#pragma unroll
  for (unsigned first = 0; first < size; first += run_size) {
    float run = 0;
#pragma unroll
    for (unsigned i = 0; i < run_size && first + i < size; ++i) {
      float x[F::dimensions];
      for (float& coordinate : x) coordinate = generator.uniform(f.from, f.width);
      const float value = f.at(x);
      run += value;
      squares += (value - f.typical) * (value - f.typical);
    }
    values += run;
  }
  return {values, squares};
}
// end excerpt

// Takes the `count` samples from number `first` on. The threads share them equally, so that none
// ends late. Each takes whole groups while it can, and then smaller ones.
template <class F>
__global__ void fused_kernel(F f, std::uint64_t seed, std::uint64_t first, unsigned count,
                             Sums* partial) {
  const unsigned thread = lab::thread_index();
  const unsigned threads = lab::thread_count();
  Xoshiro generator(seed, thread, first);
  Sums sums;
  unsigned left = count / threads + (thread < count % threads ? 1 : 0);
  for (; left >= group_size; left -= group_size) sums += sample_group<group_size>(f, generator);
#pragma unroll 1
  for (; left >= run_size; left -= run_size) sums += sample_group<run_size>(f, generator);
#pragma unroll 1
  for (; left > 0; --left) sums += sample_group<1>(f, generator);
  store_block_sum(sums, partial);
}

// `f` is an OnUnitCube<F, float>, or has the same members.
template <class F>
Estimate integrate_fused(F f, std::uint64_t n, std::uint64_t seed, const PartialSums& partial) {
  const unsigned blocks = sampling_blocks(n, group_size);
  Sums total;
  for (Slices slice(n, max_float_slice); slice.next();) {
    fused_kernel<<<blocks, block_size>>>(f, seed, slice.first(), slice.size(), partial.get());
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
    total += add_up(partial, blocks);
  }
  return estimate_from(total, f.typical, n,
                       float_rounding + double_rounding(n, blocks * block_size));
}
