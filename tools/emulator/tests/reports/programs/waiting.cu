// Barriers, masks and loops that cannot complete, and correct programs that wait.
#include "cases.hpp"

// fault: two halves of a block wait at different barriers
__global__ void barrier_in_branch(int* out) {
  if (threadIdx.x < 32) {
    out[threadIdx.x] = 1;
    __syncthreads();  // here
  }
  out[64 + threadIdx.x] = 2;
  __syncthreads();  // here
}
CASE(different_barriers) { barrier_in_branch<<<1, 64>>>(memory); }

// fault: a named barrier waits for more threads than come to it
__global__ void too_few() {
  if (threadIdx.x < 32) asm volatile("bar.sync 1, 64;");  // here
  __syncthreads();
}
CASE(named_barrier) { too_few<<<1, 64>>>(); }

// fault: __syncwarp in a branch, which is reported with checking off too
// with LAB_CHECK=0
__global__ void lone_syncwarp() {
  if (threadIdx.x == 0) __syncwarp();  // here
  __syncthreads();
}
CASE(syncwarp_in_branch) { lone_syncwarp<<<1, 2>>>(); }

// fault: the mask leaves out lanes that make the call
__global__ void narrow_mask(int* out) {
  out[threadIdx.x] = __shfl_xor_sync(0xffff, threadIdx.x, 1);  // here
}
CASE(mask_too_narrow) { narrow_mask<<<1, 32>>>(memory); }

// fault: a shuffle reads lanes that have ended, and the sum uses what it gets
__global__ void sum_of_ones(int* total, unsigned n) {
  if (threadIdx.x >= n) return;
  int sum = 1;
  for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_down_sync(~0U, sum, gap);  // here
  if (threadIdx.x == 0) *total = sum;
}
CASE(lanes_have_ended) {
  sum_of_ones<<<1, 32>>>(memory, 20);
  print_element(0);
}

// clean, prints 20: what comes from lanes that have ended is not used
__global__ void careful_sum(int* total, unsigned n) {
  if (threadIdx.x >= n) return;
  int sum = 1;
  for (int gap = 16; gap > 0; gap /= 2) {
    const int other = __shfl_down_sync(~0U, sum, gap);
    if (threadIdx.x + gap < n) sum += other;
  }
  if (threadIdx.x == 0) *total = sum;
}
CASE(ended_lanes_unused) {
  careful_sum<<<1, 32>>>(memory, 20);
  print_element(0);
}

// clean, prints 101: lanes may meet at a shuffle from different branches
__global__ void swap_across_branches(int* out) {
  if (threadIdx.x % 2 == 0) {
    out[threadIdx.x] = __shfl_xor_sync(~0U, threadIdx.x, 1);
  } else {
    atomicAdd(&out[threadIdx.x], __shfl_xor_sync(~0U, threadIdx.x + 100, 1));
  }
}
CASE(shuffle_across_branches) {
  swap_across_branches<<<1, 32>>>(memory);
  print_element(0);
}

// fault: more blocks wait for each other than the device holds
__global__ void meet(int* arrivals) {
  if (threadIdx.x == 0) atomicAdd(arrivals, 1);
  while (threadIdx.x == 0 && atomicAdd(arrivals, 0) < static_cast<int>(gridDim.x)) continue;  // here
}
CASE(too_many_blocks) { meet<<<300, 1024>>>(memory); }

// fault: nothing sets the flag, while the other threads wait at a barrier
__global__ void wait_for_flag(volatile int* flag) {
  while (threadIdx.x == 0 && *flag == 0) continue;  // here
  __syncthreads();
}
CASE(flag_never_set) { wait_for_flag<<<1, 64>>>(memory); }

// clean, prints 192: every lane takes a lock in turn
__global__ void add_under_lock(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  *total += 1;
  __threadfence();
  atomicExch(lock, 0);
}
CASE(lock) {
  add_under_lock<<<3, 64>>>(memory, memory + 1);
  print_element(1);
}

// clean, prints 32: lanes meet again after loops of different lengths, and after a rare branch
__global__ void reconverge(int* out) {
  for (unsigned i = 0; i < threadIdx.x; ++i) {
    if (__builtin_expect(i == 7, 0)) atomicAdd(&out[1], 1);
    if (i % 3 == threadIdx.x % 3) continue;
    atomicAdd(&out[2], 1);
  }
  atomicMin(&out[3], __popc(__activemask()) - 32);
}
CASE(reconvergence) {
  reconverge<<<1, 32>>>(memory);
  int results[4];
  cudaMemcpy(results, memory, sizeof results, cudaMemcpyDeviceToHost);
  std::printf("%d\n", 32 + results[3]);
}

// clean, prints 64: half of the threads return in each round
__global__ void fold(int* out) {
  __shared__ int row[64];
  row[threadIdx.x] = 1;
  for (unsigned half = 32; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x >= half) return;
    row[threadIdx.x] += row[threadIdx.x + half];
  }
  *out = row[0];
}
CASE(return_in_loop) {
  fold<<<1, 64>>>(memory);
  print_element(0);
}

// clean: the barrier is inside the bounds test, and does not wait for threads that have ended
__global__ void guarded_barrier(int* out, unsigned n) {
  if (threadIdx.x < n) {
    out[threadIdx.x] = 1;
    __syncthreads();
    out[100 + threadIdx.x] = out[0];
  }
}
CASE(barrier_in_bounds_test) { guarded_barrier<<<1, 64>>>(memory, 40); }

// clean, prints 20: a sum over the lanes of a ballot, to which the others give 0
template <bool sums>
__global__ void fold_some(int* total, unsigned n) {
  const unsigned mask = __ballot_sync(~0U, threadIdx.x < n);
  if (threadIdx.x >= n) return;
  int value = 1;
  for (int gap = 16; gap > 0; gap /= 2) {
    const int other = __shfl_down_sync(mask, value, gap);
    value = sums ? value + other : min(value, other);
  }
  if (threadIdx.x == 0) *total = value;
}
CASE(sum_over_ballot) {
  fold_some<true><<<1, 32>>>(memory, 20);
  print_element(0);
}

// fault: but 0 spoils a minimum
CASE(minimum_over_ballot) {
  fold_some<false><<<1, 32>>>(memory, 20);
  print_element(0);
}
