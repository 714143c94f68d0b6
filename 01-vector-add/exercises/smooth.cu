// Smooth a signal: out[i] = (in[i - 1] + 2 * in[i] + in[i + 1]) / 4. At either end, in[i] stands in
// for the neighbour that is missing.
//
//   in    4  8  0  4
//   out   5  5  3  3
//
// This time the arrays are in HOST memory, so the whole job is yours.
#include "common/grid.hpp"
#include "common/owners.hpp"

__global__ void smooth_kernel(const float* in, float* out, std::size_t n) {
  // TODO: one element of out.
}

void smooth(const float* host_in, float* host_out, std::size_t n) {
  // TODO: allocate, copy in, launch, copy out, and leave nothing allocated.
}
