// nvcc: -std=c++20 -arch=sm_75 -rdc=true
// Before sm_80, the toolkit makes its barrier objects from atomics and volatile words.
#include <cuda_awbarrier_primitives.h>

#include <cuda/barrier>

#include "tiles.hpp"

#pragma nv_diag_suppress static_var_with_dynamic_init

// clean, prints 9631240: the barrier's C functions
__global__ void primitives(const int* in, int* out) {
  __shared__ int tile[tiles][threads];
  __shared__ __mbarrier_t barrier;
  if (threadIdx.x == 0) __mbarrier_init(&barrier, threads);
  __syncthreads();
  int sum = 0;
  for (int k = 0; k < tiles; ++k) {
    tile[k][threadIdx.x] = in[k * threads + threadIdx.x];
    const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    while (!__mbarrier_test_wait(&barrier, token)) {
    }
    sum += tile[k][127 - threadIdx.x];
  }
  add_result(out, sum);
}
CASE(primitives) { run(primitives); }

// fault: some threads never arrive, in a build whose wait keeps reading the clock
__global__ void too_few_arrive(const int*, int*) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0) init(&barrier, threads);
  __syncthreads();
  if (threadIdx.x < 100) barrier.arrive_and_wait();  // here
}
CASE(too_few_arrive) { run(too_few_arrive); }
