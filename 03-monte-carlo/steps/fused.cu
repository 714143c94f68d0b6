// No state and no memory traffic: Philox by counter, samples in float, and only the sums in double.
#include <curand_kernel.h>

#include "common/thread.cuh"
#include "workspace.hpp"

namespace {

// Philox gives four numbers a call, so one call for each axis makes a group of four points. The
// first `count` of them are used. Four floats are added as floats, which loses next to nothing and
// saves three conversions to double in four.
template <class F>
__device__ Sums sample_group(F f, std::uint64_t seed, std::uint64_t group, int count) {
  float points[4][F::dimensions];
  for (int axis = 0; axis < F::dimensions; ++axis) {
    curandStatePhilox4_32_10_t state;
    curand_init(seed, axis, 4 * group, &state);
    const float4 u = curand_uniform4(&state);
    points[0][axis] = u.x;
    points[1][axis] = u.y;
    points[2][axis] = u.z;
    points[3][axis] = u.w;
  }
  float values = 0;
  float squares = 0;
  for (int i = 0; i < 4; ++i) {
    if (i >= count) break;
    const float value = f(points[i]);
    values += value;
    squares += (value - f.typical) * (value - f.typical);
  }
  return {values, squares};
}

// `first` is a multiple of four, so only the last launch can end in a short group.
template <class F>
__global__ void sample(F f, std::uint64_t seed, std::uint64_t first, std::uint64_t last,
                       Sums* partial) {
  Sums sums = partial[lab::thread_index()];
  std::uint64_t group = first / 4 + lab::thread_index();
  for (; group < last / 4; group += lab::thread_count())
    sums = sums + sample_group(f, seed, group, 4);
  if (group == last / 4) sums = sums + sample_group(f, seed, group, last % 4);
  partial[lab::thread_index()] = sums;
}

}  // namespace

Method fused(const Problem& problem, Workspace& workspace) {
  const unsigned blocks = blocks_to_share(problem.n);
  const auto integrate = [=, &workspace](auto f) {
    const Sums sums =
        workspace.add_up(blocks, problem.n, [&](std::uint64_t first, std::uint64_t last) {
          sample<<<blocks, block_size>>>(f, problem.seed, first, last, workspace.partial.get());
        });
    return estimate_from(sums, f.typical, problem.n);
  };
  return {.integrate = [=] { return with_integrand<float>(problem, integrate); }};
}
