#include "common/grid.hpp"
#include "common/runner/trap.hpp"
#include "sum_of_ones.hpp"

namespace {

constexpr unsigned threads = 256;

__global__ void block_sum(const float* x, unsigned n, float* sum) {
  __shared__ float tree[threads];
  if (threadIdx.x < n) {  // BUG: a bounds test around everything, barriers included
    tree[threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    for (unsigned half = threads / 2; half > 0; half /= 2) {
      if (threadIdx.x < half) tree[threadIdx.x] += tree[threadIdx.x + half];
      __syncthreads();
    }
    if (threadIdx.x == 0) *sum = tree[0];
  }
}

// Shared memory holds whatever the last kernel left there.
__global__ void earlier_kernel() {
  __shared__ volatile float leftovers[threads];
  leftovers[threadIdx.x] = 1000;
  leftovers[threadIdx.x] = leftovers[threadIdx.x] + 1;
}

lab::Verdict run() {
  return sum_of_ones(200, [](const float* x, unsigned n, float* sum) {
    earlier_kernel<<<lab::blocks_for(1 << 20, threads), threads>>>();
    block_sum<<<1, threads>>>(x, n, sum);
  });
}

const lab::AddTrap trap({
    .name = "barrier-in-branch",
    .mistake = "__syncthreads() stands inside an `if`",
    .run = run,
    .cause = "A barrier is for the whole block. A GPU stops waiting for threads that have ended, "
             "so this does not hang, but those threads never wrote their part of the tree. Had "
             "they gone on to other work, it could hang or pair with the wrong barrier.",
    .tool = "The emulator with LAB_CHECK=1. compute-sanitizer --tool synccheck finds it only while "
            "the other threads are still running.",
    .fix = "Keep the bounds test to the load, tree[t] = t < n ? x[t] : 0, and let every thread "
           "reach every barrier.",
});

}  // namespace
