// Where is the largest value? Return its index: the lowest, if several are equal; -1 if n is 0.
//
// x is in device memory. Its values are finite, and may all be negative.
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
