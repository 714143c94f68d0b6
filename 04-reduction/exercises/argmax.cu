// Where is the largest value? Return its index: the lowest, if several are equal; -1 if n is 0.
//
// x is in device memory. Its values are finite, and may all be negative.
//
// Beyond the right values, the check demands that:
//   - kernels do the work, not the host
//   - a large input is shared among 128 threads or more
//   - a large input is spread over 2 blocks or more
//   - on average, at least 2 of a warp's 32 lanes are active
//   - copies between host and device come to at most 1 byte for each element
//   - a block leaves at most 256 bytes for a single thread, or the host, to combine
//   - the kernels are your own, not an algorithm of Thrust's or CUB's
#include <cmath>

#include "common/grid.hpp"
#include "common/owners.hpp"
#include "common/thread.cuh"

constexpr unsigned threads = 256;

struct Candidate {
  float value;
  int index;
};

__global__ void best_of_block(const float* x, int n, Candidate* best) {
  // TODO: a reduction like the sum, with "the better of two" in place of +.
}

int argmax(const float* x, int n) {
  // TODO: launch it, and pick the best of the blocks' candidates.
  return 0;
}
