// Random walks that can be paused. Each of n walkers takes `steps` steps from position[i]: up by 1
// if the next curand() of Philox's subsequence i is odd, and down by 1 if it is even.
//
// The walkers have already taken `taken` steps in earlier calls. They must go on with the numbers
// that come after those, so that two short calls end where one long call would. No state is stored.
#include <curand_kernel.h>

#include "common/grid.hpp"
#include "common/thread.cuh"

__global__ void walk_kernel(int* position, std::size_t n, unsigned long long seed, int taken,
                            int steps) {
  // TODO
}

void walk(int* position, std::size_t n, unsigned long long seed, int taken, int steps) {
  // TODO: launch it. `position` is in device memory.
}
