// nvcc: -std=c++20 -arch=sm_90
#include <cuda/barrier>
#include <cuda/ptx>

#include "tiles.hpp"

#pragma nv_diag_suppress static_var_with_dynamic_init
namespace ptx = cuda::ptx;
using Barrier = cuda::barrier<cuda::thread_scope_block>;
using Bytes = cuda::aligned_size_t<16>;

__device__ void start(Barrier& barrier, int arrivals) {
  if (threadIdx.x == 0) init(&barrier, arrivals);
  ptx::fence_proxy_async();
  __syncthreads();
}

// clean, prints 9631240: a barrier in place of __syncthreads()
__global__ void arrive_and_wait(const int* in, int* out) {
  __shared__ int tile[threads];
  __shared__ Barrier barrier;
  start(barrier, threads);
  int sum = 0;
  for (int k = 0; k < tiles; ++k) {
    tile[threadIdx.x] = in[k * threads + threadIdx.x];
    barrier.arrive_and_wait();
    sum += tile[127 - threadIdx.x];
    barrier.arrive_and_wait();
  }
  add_result(out, sum);
}
CASE(arrive_and_wait) { run(arrive_and_wait); }

// clean, prints 9631240: one thread waits for a bulk copy, and __syncthreads() tells the others
__global__ void one_waits(const int* in, int* out) {
  __shared__ __align__(16) int all[tiles * threads];
  __shared__ Barrier barrier;
  start(barrier, 1);
  if (threadIdx.x == 77) {
    cuda::memcpy_async(all, in, Bytes(sizeof all), barrier);
    barrier.arrive_and_wait();
  }
  __syncthreads();
  int sum = 0;
  for (int k = 0; k < tiles; ++k) sum += all[k * threads + 127 - threadIdx.x];
  add_result(out, sum);
}
CASE(one_waits) { run(one_waits); }

// clean, prints 9631240: a producer warp, and one arrival for each consumer warp
__global__ void producer_warp(const int* in, int* out) {
  __shared__ __align__(16) int tile[2][threads];
  __shared__ Barrier full[2], empty[2];
  for (int s = 0; s < 2; ++s) start(full[s], 1), start(empty[s], 4);
  int sum = 0;
  for (int k = 0; k < tiles; ++k) {
    const int s = k % 2, parity = k / 2 % 2;
    if (threadIdx.x == threads) {
      empty[s].wait_parity(!parity);
      cuda::device::memcpy_async_tx(tile[s], &in[k * threads], Bytes(tile_bytes), full[s]);
      (void)cuda::device::barrier_arrive_tx(full[s], 1, tile_bytes);
    } else if (threadIdx.x < threads) {
      full[s].wait_parity(parity);
      sum += tile[s][127 - threadIdx.x];
      __syncwarp();
      if (threadIdx.x % 32 == 0) (void)empty[s].arrive();
    }
  }
  add_result(out, sum);
}
CASE(producer_warp) { run(producer_warp, threads + 32); }

// clean, prints 9631240: the producer is a lane of a warp that goes on to a matrix instruction
__global__ void producer_lane(const int* in, int* out) {
  __shared__ __align__(16) int tile[3][threads];
  __shared__ Barrier full[3], empty[3];
  for (int s = 0; s < 3; ++s) start(full[s], 1), start(empty[s], threads);
  int sum = 0;
  for (int k = -2; k < tiles; ++k) {
    if (const int next = k + 2; threadIdx.x == 0 && next < tiles) {
      empty[next % 3].wait_parity(next / 3 % 2 == 0);
      cuda::memcpy_async(tile[next % 3], &in[next * threads], Bytes(tile_bytes), full[next % 3]);
      (void)full[next % 3].arrive();
    }
    if (k < 0) continue;
    full[k % 3].wait_parity(k / 3 % 2);
    int value = tile[k % 3][127 - threadIdx.x];
    for (int i = 0; i < 2; ++i) asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(value));
    sum += value;
    (void)empty[k % 3].arrive();
  }
  add_result(out, sum);
}
CASE(producer_lane) { run(producer_lane); }

// clean, prints 9631240: a warp drops out, and a wait runs out of time
__global__ void drop_out(const int* in, int* out) {
  __shared__ int tile[tiles][threads];
  __shared__ Barrier barrier, never;
  start(barrier, threads + 32), start(never, 1);
  if (threadIdx.x >= threads) {
    if (!never.try_wait_parity_for(false, cuda::std::chrono::microseconds(50))) barrier.arrive_and_drop();
    return;
  }
  int sum = 0;
  for (int k = 0; k < tiles; ++k) {
    cuda::memcpy_async(&tile[k][threadIdx.x], &in[k * threads + threadIdx.x], sizeof(int), barrier);
    barrier.arrive_and_wait();
    sum += tile[k][127 - threadIdx.x];
  }
  add_result(out, sum);
}
CASE(drop_out) { run(drop_out, threads + 32); }

// clean, prints 9631240: bulk copies store a tile, and then add the others to it
__global__ void bulk_sums(const int* in, int* out) {
  __shared__ __align__(16) int tile[threads];
  int* sums = out + threads * (1 + blockIdx.x);
  for (int k = 0; k < tiles; ++k) {
    tile[threadIdx.x] = in[k * threads + threadIdx.x];
    ptx::fence_proxy_async();
    __syncthreads();
    if (threadIdx.x == 5) {
      if (k == 0) {
        ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, sums, tile, tile_bytes);
      } else {
        ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_add, sums, tile, tile_bytes);
      }
      ptx::cp_async_bulk_commit_group();
      k % 7 == 0 ? ptx::cp_async_bulk_wait_group(ptx::n32_t<0>()) : ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
    }
    __syncthreads();
  }
  add_result(out, sums[127 - threadIdx.x]);
}
CASE(bulk_sums) { run(bulk_sums); }

// fault: one barrier in each round does not keep the next round's writes from this round's reads
__global__ void one_phase_short(const int* in, int* out) {
  __shared__ int tile[threads];
  __shared__ Barrier barrier;
  start(barrier, threads);
  for (int k = 0; k < 2; ++k) {
    tile[threadIdx.x] = in[k * threads + threadIdx.x];  // here
    barrier.arrive_and_wait();
    add_result(out, tile[127 - threadIdx.x]);  // here
  }
}
CASE(one_phase_short) { run(one_phase_short); }

// fault: a write comes after the arrival
__global__ void write_after_arrival(const int* in, int* out) {
  __shared__ int tile[threads];
  __shared__ Barrier barrier;
  start(barrier, threads);
  auto token = barrier.arrive();
  tile[threadIdx.x] = in[threadIdx.x];  // here
  barrier.wait(std::move(token));
  add_result(out, tile[127 - threadIdx.x]);  // here
}
CASE(write_after_arrival) { run(write_after_arrival); }

// fault: threads arrive, and do not wait
__global__ void arrive_only(const int* in, int* out) {
  __shared__ __align__(16) int tile[threads];
  __shared__ Barrier barrier;
  start(barrier, threads);
  if (threadIdx.x == 0) cuda::memcpy_async(tile, in, Bytes(tile_bytes), barrier);  // here
  (void)barrier.arrive();
  __syncthreads();
  add_result(out, tile[127 - threadIdx.x]);  // here
}
CASE(arrive_only) { run(arrive_only); }

// fault: only the thread that starts the copy waits for it
__global__ void others_do_not_wait(const int* in, int* out) {
  __shared__ __align__(16) int tile[threads];
  __shared__ Barrier barrier;
  start(barrier, 1);
  if (threadIdx.x == 0) cuda::memcpy_async(tile, in, Bytes(tile_bytes), barrier);  // here
  __syncthreads();
  if (threadIdx.x == 0) barrier.arrive_and_wait();
  add_result(out, tile[127 - threadIdx.x]);  // here
}
CASE(others_do_not_wait) { run(others_do_not_wait); }

// fault: the copy starts after the phase has ended
__global__ void arrival_first(const int* in, int* out) {
  __shared__ __align__(16) int tile[threads];
  __shared__ Barrier barrier;
  start(barrier, 1);
  if (threadIdx.x == 0) {
    (void)barrier.arrive();
    cuda::memcpy_async(tile, in, Bytes(tile_bytes), barrier);  // here
  }
  barrier.wait_parity(false);  // here
  add_result(out, tile[127 - threadIdx.x]);  // here
}
CASE(arrival_first) { run(arrival_first); }

// fault: the producer does not wait for the consumers to finish with the buffer
__global__ void no_empty_barrier(const int* in, int* out) {
  __shared__ __align__(16) int tile[threads];
  __shared__ Barrier barrier;
  start(barrier, threads);
  for (int k = 0; k < 2; ++k) {
    if (threadIdx.x == 0) cuda::memcpy_async(tile, &in[k * threads], Bytes(tile_bytes), barrier);  // here
    barrier.arrive_and_wait();
    add_result(out, tile[127 - threadIdx.x]);  // here
  }
}
CASE(no_empty_barrier) { run(no_empty_barrier); }

// fault: nothing orders the barrier's start before its use
__global__ void started_late(const int*, int*) {
  __shared__ Barrier barrier;
  if (threadIdx.x == 0) init(&barrier, threads);  // here
  barrier.arrive_and_wait();  // here
}
CASE(started_late) { run(started_late); }

// fault: the barrier is never initialized
__global__ void never_started(const int*, int*) {
  __shared__ Barrier barrier;
  barrier.arrive_and_wait();  // here
}
CASE(never_started) { run(never_started); }

// fault: some threads never arrive
__global__ void too_few_arrive(const int*, int*) {
  __shared__ Barrier barrier;
  start(barrier, threads);
  if (threadIdx.x < 100) barrier.arrive_and_wait();  // here
}
CASE(too_few_arrive) { run(too_few_arrive); }

// fault: the barrier is told of elements, and counts bytes
__global__ void wrong_byte_count(const int* in, int*) {
  __shared__ __align__(16) int tile[threads];
  __shared__ Barrier barrier;
  start(barrier, 1);
  if (threadIdx.x == 0) {
    (void)cuda::device::barrier_arrive_tx(barrier, 1, threads);
    cuda::device::memcpy_async_tx(tile, in, Bytes(tile_bytes), barrier);
  }
  while (!ptx::mbarrier_try_wait_parity(cuda::device::barrier_native_handle(barrier), 0)) {  // here
  }
}
CASE(wrong_byte_count) { run(wrong_byte_count); }

// fault: a bulk copy runs past the end of its target
__global__ void bulk_too_long(const int* in, int*) {
  __shared__ __align__(16) int tile[threads];
  __shared__ Barrier barrier;
  start(barrier, 1);
  if (threadIdx.x == 3) cuda::memcpy_async(tile, in, Bytes(tile_bytes + 64), barrier);  // here
}
CASE(bulk_too_long) { run(bulk_too_long); }

// fault: the size of a bulk copy is no multiple of 16
__global__ void bulk_odd_size(const int* in, int* out) {
  __shared__ __align__(16) int tile[threads];
  ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, out, tile, in[100]);  // here
}
CASE(bulk_odd_size) { run(bulk_odd_size); }

// fault: the tile is written again while a bulk copy reads it
__global__ void bulk_source_reused(const int* in, int* out) {
  __shared__ __align__(16) int tile[threads];
  for (int k = 0; k < 2; ++k) {
    tile[threadIdx.x] = in[k * threads + threadIdx.x];  // here
    ptx::fence_proxy_async();
    __syncthreads();
    int* to = out + threads * (2 * blockIdx.x + k);
    if (threadIdx.x == 0) ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, to, tile, tile_bytes);  // here
    ptx::cp_async_bulk_commit_group();
    __syncthreads();
  }
  ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
}
CASE(bulk_source_reused) { run(bulk_source_reused); }

// fault: the block ends before its bulk copy has read the tile
__global__ void bulk_unfinished(const int* in, int* out) {
  __shared__ __align__(16) int tile[threads];
  tile[threadIdx.x] = in[threadIdx.x];
  ptx::fence_proxy_async();
  __syncthreads();
  int* to = out + threads * blockIdx.x;
  if (threadIdx.x == 0) ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, to, tile, tile_bytes);  // here
  ptx::cp_async_bulk_commit_group();
}
CASE(bulk_unfinished) { run(bulk_unfinished); }

// fault: no proxy fence comes between the writes and the bulk copy
__global__ void no_proxy_fence(const int* in, int* out) {
  __shared__ __align__(16) int tile[threads];
  tile[threadIdx.x] = in[threadIdx.x];  // here
  __syncthreads();
  int* to = out + threads * blockIdx.x;
  if (threadIdx.x == 0) ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, to, tile, tile_bytes);  // here
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
}
CASE(no_proxy_fence) { run(no_proxy_fence); }

// fault: .read does not wait for the target to be written
__global__ void waits_only_for_reads(const int* in, int* out) {
  __shared__ __align__(16) int tile[threads];
  tile[threadIdx.x] = in[threadIdx.x];
  ptx::fence_proxy_async();
  __syncthreads();
  int* to = out + threads * (1 + blockIdx.x);
  if (threadIdx.x == 0) ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, to, tile, tile_bytes);  // here
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
  __syncthreads();
  add_result(out, to[threadIdx.x]);  // here
}
CASE(waits_only_for_reads) { run(waits_only_for_reads); }
