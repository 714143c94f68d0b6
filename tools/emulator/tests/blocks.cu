#include "support.cuh"

namespace {

__global__ void number_threads(int* out, int offset) {
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  offset += block * blockDim.x * blockDim.y * blockDim.z + thread;  // changes its own copy alone
  out[offset - 7] = offset;
}

template <class T, int size>
__global__ void reverse_twice(T* out) {
  __shared__ T first[size], second[2][size / 2];
  alignas(16) extern __shared__ unsigned char bytes[];
  const int t = threadIdx.x;
  first[t] = t + blockIdx.x * size;
  bytes[t] = t;
  __syncthreads();
  second[t % 2][t / 2] = first[size - 1 - t] + bytes[size - 1 - t];
  __syncthreads();
  out[blockIdx.x * size + t] = second[(size - 1 - t) % 2][(size - 1 - t) / 2];
}

__global__ void vote_at_barriers(int* out) {
  const int thirds = __syncthreads_count(threadIdx.x % 3 == 0);
  const bool any = __syncthreads_or(threadIdx.x == 99);
  const bool all = __syncthreads_and(threadIdx.x != 99);
  out[threadIdx.x] = thirds * 100 + any * 10 + all;
}

__global__ void every_atomic(unsigned* out, double* total) {
  const unsigned t = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&out[0], t);
  atomicSub(&out[1], 1);
  atomicMax(&out[2], t * 7 % 100);
  atomicOr(&out[3], 1U << t % 20);
  atomicXor(&out[4], t);
  atomicInc(&out[5], 6);
  atomicDec(&out[6], 6);
  if (atomicCAS(&out[7], 0, 1) == 0) out[8] = 42;
  atomicAdd(total, 0.5);
}

__global__ void add_subnormal(float* out) {
  __shared__ float sum;
  sum = 0;
  atomicAdd(&sum, 1e-40f);
  atomicAdd(&out[0], 1e-40f);
  out[1] = sum;
}

__device__ unsigned blocks_done = 0;

// The fence may come before the barrier, in every thread, or after it, in one.
__global__ void last_block_adds(int* parts, int* total, bool fence_first) {
  __shared__ bool is_last;
  parts[blockIdx.x * blockDim.x + threadIdx.x] = blockIdx.x;
  if (fence_first) __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    if (!fence_first) __threadfence();
    is_last = atomicInc(&blocks_done, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!is_last) return;
  for (unsigned b = 0; b < gridDim.x; ++b) {
    atomicAdd(total, __ldcg(&parts[b * blockDim.x + threadIdx.x]));
  }
}

__global__ void count_under_a_lock(int* lock, volatile int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}

}  // namespace

TEST_CASE("a three-dimensional grid runs every thread once") {
  const Zeros<int> out(24 * 105);
  number_threads<<<dim3(2, 3, 4), dim3(5, 7, 3)>>>(out.get(), 7);
  out.require([](int i) { return i + 7; });
}

TEST_CASE("static and dynamic shared memory belong to the block") {
  const Zeros<long> out(5 * 96);
  reverse_twice<long, 96><<<5, 96, 96>>>(out.get());
  out.require([](int i) { return i + i % 96; });
}

TEST_CASE("barriers count votes") {
  const Zeros<int> out(100);
  vote_at_barriers<<<1, 100>>>(out.get());
  out.require([](int) { return 3410; });
}

TEST_CASE("atomics lose no update") {
  const Zeros<unsigned> out(9);
  const Zeros<double> total(1);
  every_atomic<<<3, 33>>>(out.get(), total.get());
  CHECK(out.read() == std::vector<unsigned>{4851, 0U - 99, 99, 0xfffff, 99, 1, 6, 1, 42});
  CHECK(total.read()[0] == 49.5);
}

TEST_CASE("a float atomic flushes subnormals in global memory alone") {
  const Zeros<float> out(2);
  add_subnormal<<<1, 1>>>(out.get());
  CHECK(out.read() == std::vector<float>{0, 1e-40f});
}

TEST_CASE("the last block to finish sees the work of all") {
  const Zeros<int> parts(50 * 64);
  for (const bool fence_first : {true, false}) {
    const Zeros<int> total(1);
    last_block_adds<<<50, 64>>>(parts.get(), total.get(), fence_first);
    CHECK(total.read()[0] == 64 * 1225);
  }
}

TEST_CASE("a lock orders what it guards") {
  const Zeros<int> state(2);
  count_under_a_lock<<<3, 40>>>(state.get(), state.get() + 1);
  CHECK(state.read()[1] == 120);
}
