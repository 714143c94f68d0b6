// No state and no memory traffic: Philox by counter, samples in float, and only the sums in double.
#include <curand_kernel.h>

#include "common/thread.cuh"
#include "workspace.hpp"

namespace {

// A group's samples are added as floats, which loses next to nothing and saves most of the slow
// conversions to double. Its calls to Philox are independent, so they fill each other's waits.
constexpr int group_size = 16;

// Philox gives four numbers a call, so one call for each axis makes four points.
template <int dimensions>
__device__ void draw_four(std::uint64_t seed, std::uint64_t group, int quarter,
                          float (*points)[dimensions]) {
  for (int axis = 0; axis < dimensions; ++axis) {
    curandStatePhilox4_32_10_t state;
    curand_init(seed, quarter * dimensions + axis, 4 * group, &state);
    const float4 u = curand_uniform4(&state);
    points[0][axis] = u.x;
    points[1][axis] = u.y;
    points[2][axis] = u.z;
    points[3][axis] = u.w;
  }
}

template <class F>
__device__ __forceinline__ Sums sample_group(F f, std::uint64_t seed, std::uint64_t group,
                                             int count) {
  float points[4][F::dimensions];
  float values = 0;
  float squares = 0;
#pragma unroll
  for (int i = 0; i < group_size; ++i) {
    if (i == count) break;
    if (i % 4 == 0) draw_four(seed, group, i / 4, points);
    const float value = f(points[i % 4]);
    values += value;
    squares += (value - f.typical) * (value - f.typical);
  }
  return {values, squares};
}

// `first` is a multiple of the group size, so only the last launch can end in a short group. The
// launch bounds tell the compiler that it need not save registers for the sake of more blocks.
template <class F>
__global__ void __launch_bounds__(block_size, 1)
    sample(F f, std::uint64_t seed, std::uint64_t first, std::uint64_t last, Sums* partial) {
  Sums sums = partial[lab::thread_index()];
  std::uint64_t group = first / group_size + lab::thread_index();
  for (; group < last / group_size; group += lab::thread_count()) {
    sums = sums + sample_group(f, seed, group, group_size);
  }
  if (group == last / group_size) sums = sums + sample_group(f, seed, group, last % group_size);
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
