// Roll n dice, repeatably: dice[i] is from 1 to 6, and depends on the seed and on i alone.
//
// Die i uses the first curand_uniform, u, of Philox's subsequence i. Its face is 1 + int(6 * u),
// or 6 where that would be more.
#include <curand_kernel.h>

#include "common/grid.hpp"
#include "common/thread.cuh"

__global__ void roll_kernel(int* dice, std::size_t n, unsigned long long seed) {
  // TODO: roll this thread's die.
}

void roll(int* dice, std::size_t n, unsigned long long seed) {
  // TODO: launch it. `dice` is in device memory.
}
