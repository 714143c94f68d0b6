// nvcc: -std=c++20 -arch=sm_80
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>

#include <cuda/pipeline>

#include "tiles.hpp"

namespace cg = cooperative_groups;

// clean, prints 9631240
__global__ void double_buffer(const int* in, int* out) {
  __shared__ int tile[2][threads];
  int t = threadIdx.x, sum = 0;
  __pipeline_memcpy_async(&tile[0][t], &in[t], 4);
  __pipeline_commit();
  for (int k = 0; k < tiles; ++k) {
    if (k + 1 < tiles) __pipeline_memcpy_async(&tile[(k + 1) % 2][t], &in[(k + 1) * threads + t], 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    sum += tile[k % 2][127 - t];
    __syncthreads();
  }
  add_result(out, sum);
}
CASE(double_buffer) { run(double_buffer); }

// clean, prints 9631240: one barrier in each round, wide copies by one warp, and some left in flight
__global__ void three_stages(const int* in, int* out) {
  __shared__ __align__(16) int tile[3][threads];
  int t = threadIdx.x, sum = 0;
  for (int k = -2; k < tiles; ++k) {
    __pipeline_wait_prior(1);
    __syncthreads();
    if (t >= 96) __pipeline_memcpy_async(&tile[(k + 2) % 3][t % 32 * 4], &in[(k + 2) * threads + t % 32 * 4], 16);
    __pipeline_commit();
    if (k >= 0) sum += tile[k % 3][127 - t];
  }
  add_result(out, sum);
}
CASE(three_stages) { run(three_stages); }

// clean, prints 9631240: a thread needs no barrier for what it copied itself
__global__ void own_copies(const int* in, int* out) {
  __shared__ int tile[tiles][threads];
  int t = threadIdx.x, sum = 0;
  auto pipe = cuda::make_pipeline();
  for (int k = 0; k < tiles; ++k) {
    pipe.producer_acquire();
    cuda::memcpy_async(&tile[k][t], &in[k * threads + 127 - t], sizeof(int), pipe);
    pipe.producer_commit();
  }
  for (int k = 0; k < tiles; ++k) {
    pipe.consumer_wait();
    sum += tile[k][t];
    pipe.consumer_release();
  }
  add_result(out, sum);
}
CASE(own_copies) { run(own_copies); }

// clean, prints 9631240: each warp copies for itself, and several lanes copy the last numbers
__global__ void by_warps(const int* in, int* out) {
  __shared__ int tile[4][32];
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  int w = threadIdx.x / 32, sum = 0;
  for (int k = 0; k < tiles; ++k) {
    const int* from = &in[k * threads + 96 - 32 * w];
    cg::memcpy_async(warp, tile[w], from, 20 * sizeof(int));
    cg::memcpy_async(warp, tile[w] + 20, from + 20, 12 * sizeof(int));
    cg::wait(warp);
    sum += tile[w][31 - warp.thread_rank()];
    warp.sync();
  }
  add_result(out, sum);
}
CASE(by_warps) { run(by_warps); }

// clean, prints 9631240: what lies past the edge is not read, and becomes zeros
__global__ void zero_fill(const int* in, int* out) {
  __shared__ __align__(16) int tile[threads][4];
  int t = threadIdx.x, sum = 0;
  for (int k = 0; k < tiles + 2; ++k) {
    const int* from = k < tiles ? &in[k * threads + (127 - t) / 4 * 4] : nullptr;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;" ::"l"(__cvta_generic_to_shared(tile[t])), "l"(from), "r"(k < tiles ? 4 * (4 - t % 4) : 0) : "memory");
    for (int i = 3 - t % 4; i < 4; ++i) sum += tile[t][i];
  }
  add_result(out, sum);
}
CASE(zero_fill) { run(zero_fill); }

// clean, prints 9631240
__global__ void block_pipeline(const int* in, int* out) {
  __shared__ int tile[2][threads];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int k = 0, next = 0; k < tiles; ++k) {
    for (; next < tiles && next < k + 2; ++next) {
      pipe.producer_acquire();
      cuda::memcpy_async(block, tile[next % 2], &in[next * threads], tile_bytes, pipe);
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    sum += tile[k % 2][127 - threadIdx.x];
    pipe.consumer_release();
  }
  add_result(out, sum);
}
CASE(block_pipeline) { run(block_pipeline); }

// clean, prints 9631240: every other lane is a producer
__global__ void partitioned(const int* in, int* out) {
  __shared__ int tile[2][threads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const bool produces = threadIdx.x % 2 != threadIdx.x / threads;
  auto pipe = cuda::make_pipeline(cg::this_thread_block(), &state, produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  int t = threadIdx.x % threads, sum = 0;
  for (int k = 0; k < tiles; ++k) {
    if (produces) {
      pipe.producer_acquire();
      cuda::memcpy_async(&tile[k % 2][t], &in[k * threads + t], sizeof(int), pipe);
      pipe.producer_commit();
    } else {
      pipe.consumer_wait();
      sum += tile[k % 2][127 - t];
      pipe.consumer_release();
    }
  }
  add_result(out, sum);
}
CASE(partitioned) { run(partitioned, 2 * threads); }

// fault: a thread reads its own copy with no wait
__global__ void no_wait(const int* in, int* out) {
  __shared__ int tile[threads];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);  // here
  add_result(out, tile[threadIdx.x]);  // here
}
CASE(no_wait) { run(no_wait); }

// fault: the copy is not committed
__global__ void no_commit(const int* in, int* out) {
  __shared__ int tile[threads];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);  // here
  __pipeline_wait_prior(0);  // here
  __syncthreads();
  add_result(out, tile[127 - threadIdx.x]);  // here
}
CASE(no_commit) { run(no_commit); }

// fault: the last round commits nothing, so its wait leaves the last tile in flight
__global__ void too_few_groups(const int* in, int* out) {
  __shared__ int tile[2][threads];
  int t = threadIdx.x, sum = 0;
#pragma unroll 1
  for (int k = -1; k < tiles; ++k) {
    if (k + 1 < tiles) {
      __pipeline_memcpy_async(&tile[(k + 1) % 2][t], &in[(k + 1) * threads + t], 4);  // here
      __pipeline_commit();
    }
    __pipeline_wait_prior(1);  // here
    __syncthreads();
    if (k >= 0) sum += tile[k % 2][127 - t];  // here
    __syncthreads();
  }
  add_result(out, sum);
}
CASE(too_few_groups) { run(too_few_groups); }

// fault: no barrier follows the wait
__global__ void no_barrier(const int* in, int* out) {
  __shared__ int tile[threads];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);  // here
  __pipeline_commit();
  __pipeline_wait_prior(0);  // here
  add_result(out, tile[127 - threadIdx.x]);  // here
}
CASE(no_barrier) { run(no_barrier); }

// fault: the barrier comes before the wait
__global__ void barrier_first(const int* in, int* out) {
  __shared__ int tile[threads];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);  // here
  __pipeline_commit();
  __syncthreads();
  __pipeline_wait_prior(0);  // here
  add_result(out, tile[127 - threadIdx.x]);  // here
}
CASE(barrier_first) { run(barrier_first); }

// fault: one warp copies, and only the others wait
__global__ void wrong_threads_wait(const int* in, int* out) {
  __shared__ __align__(16) int tile[threads];
  if (threadIdx.x >= 96) __pipeline_memcpy_async(&tile[threadIdx.x % 32 * 4], &in[threadIdx.x % 32 * 4], 16);  // here
  __pipeline_commit();
  if (threadIdx.x < 96) __pipeline_wait_prior(0);
  __syncthreads();
  add_result(out, tile[127 - threadIdx.x]);  // here
}
CASE(wrong_threads_wait) { run(wrong_threads_wait); }

// fault: a buffer is filled again while other threads still read it
__global__ void refilled_early(const int* in, int* out) {
  __shared__ int tile[threads];
  int sum = 0;
  for (int k = 0; k < tiles; ++k) {
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[k * threads + threadIdx.x], 4);  // here
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    sum += tile[127 - threadIdx.x];  // here
  }
  add_result(out, sum);
}
CASE(refilled_early) { run(refilled_early); }

// fault: the source is overwritten before the wait
__global__ void source_overwritten(const int* in, int* out) {
  __shared__ int tile[threads];
  int* own = out + threads * (1 + blockIdx.x) + threadIdx.x;
  __pipeline_memcpy_async(&tile[threadIdx.x], own, 4);  // here
  __pipeline_commit();
  *own = in[threadIdx.x];  // here
  __pipeline_wait_prior(0);
  add_result(out, tile[threadIdx.x]);
}
CASE(source_overwritten) { run(source_overwritten); }

// fault: a pipeline's consumer does not wait
__global__ void pipeline_no_wait(const int* in, int* out) {
  __shared__ int tile[threads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  const auto block = cg::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  pipe.producer_acquire();
  cuda::memcpy_async(block, tile, in, tile_bytes, pipe);  // here
  pipe.producer_commit();
  block.sync();
  add_result(out, tile[127 - threadIdx.x]);  // here
}
CASE(pipeline_no_wait) { run(pipeline_no_wait); }

// fault: a stage is never released, so the producers wait for ever
__global__ void never_released(const int* in, int* out) {
  __shared__ int tile[threads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  const auto block = cg::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  for (int k = 0; k < tiles; ++k) {
    pipe.producer_acquire();  // here
    cuda::memcpy_async(block, tile, &in[k * threads], tile_bytes, pipe);
    pipe.producer_commit();
    pipe.consumer_wait();
    add_result(out, tile[127 - threadIdx.x]);
  }
}
CASE(never_released) { run(never_released); }

// fault: a copy of 16 bytes from an address that is a multiple of only 4
__global__ void misaligned(const int* in, int*) {
  __shared__ int4 tile[threads];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 16);  // here
}
CASE(misaligned) { run(misaligned); }

// fault: what is copied was never written
__global__ void unset_source(const int* in, int* out) {
  __shared__ int tile[threads];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);  // here
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[threadIdx.x] = tile[threadIdx.x] + 1;
}
CASE(unset_source) {
  int* in;
  cudaMalloc(&in, tile_bytes);
  unset_source<<<1, threads>>>(in, memory);
  print_element(0);
  cudaFree(in);
}

// clean, prints 9631240: tiles of two warps meet in the shared memory that the system reserves
__global__ void large_tiles(const int* in, int* out) {
  __shared__ int tile[threads];
  const auto half = cg::tiled_partition<64>(cg::this_thread_block());
  int t = threadIdx.x, sum = 0;
  for (int k = 0; k < tiles; ++k) {
    __pipeline_memcpy_async(&tile[t], &in[k * threads + (t ^ 64)], 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    half.sync();
    sum += tile[t ^ 63];
    half.sync();
  }
  add_result(out, sum);
}
CASE(large_tiles) { run(large_tiles); }
