// Sobol's points spread evenly at every scale, in any number of dimensions. They are not
// random, so each replicate flips a random set of their bits. That keeps the evenness and gives an
// error bar.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "../../common/curand.hpp"
#include "../../common/inputs.hpp"
#include "../../common/thread.cuh"
#include "parts/estimate.hpp"
#include "parts/partial_sums.cuh"
#include "parts/slices.hpp"

// A replicate's error is far from normal, so it takes more of them for Student's t to hold.
constexpr unsigned sobol_replicates = 32;

// Each axis needs direction numbers of its own: one set used twice gives only the diagonal.
struct Axes {
  std::uint64_t directions[max_dimensions][64];
};

// Point i is the exclusive or of the directions picked out by the bits of i's Gray code.
__device__ inline std::uint64_t jump_to(const std::uint64_t* directions, std::uint64_t i) {
  std::uint64_t bits = 0;
  for (std::uint64_t gray = i ^ (i >> 1); gray != 0; gray >>= 1, ++directions) {
    if (gray % 2 == 1) bits ^= *directions;
  }
  return bits;
}

// Each row of the grid's blocks makes one replicate, from the points from `first` up to `last`. A
// thread jumps to the start of its run of points, and walks from there. `run_length` is a power of
// 2 that divides both limits. __grid_constant__ lets all threads read the one copy of the argument.
template <class F>
__global__ void sobol_kernel(F f, const __grid_constant__ Axes axes, std::uint64_t seed,
                             std::uint64_t first, std::uint64_t last, int run_length,
                             Sums* partial) {
  const unsigned replicate = blockIdx.y;
  const std::uint64_t start = first + lab::thread_index() * run_length;
  double sum = 0;
  if (start < last) {
    std::uint64_t bits[F::dimensions];
    for (int axis = 0; axis < F::dimensions; ++axis) {
      const std::uint64_t flips = lab::random_bits(seed, replicate * max_dimensions + axis);
      bits[axis] = jump_to(axes.directions[axis], start) ^ flips;
    }
#pragma unroll 4
    for (int i = 1; i <= run_length; ++i) {
      double u[F::dimensions];
      for (int axis = 0; axis < F::dimensions; ++axis) {
        u[axis] = static_cast<double>(bits[axis]) * 0x1p-64;
        bits[axis] ^= axes.directions[axis][__ffs(i) - 1];  // the next Gray code differs in one bit
      }
      sum += f(u);
    }
  }
  store_block_sum({sum}, partial, replicate);
}

inline Axes sobol_axes() {
  curandDirectionVectors64_t* directions = nullptr;
  CURAND_CHECK(curandGetDirectionVectors64(&directions, CURAND_DIRECTION_VECTORS_64_JOEKUO6));
  Axes axes{};
  for (int axis = 0; axis < max_dimensions; ++axis) {
    std::ranges::copy(directions[axis], axes.directions[axis]);
  }
  return axes;
}

// Sobol's points are most even at powers of 2, so this may take fewer than n samples.
template <class F>
Estimate integrate_sobol(OnUnitCube<F, double> f, std::uint64_t n, std::uint64_t seed,
                         const PartialSums& partial) {
  static const Axes axes = sobol_axes();
  const unsigned replicates = std::min<std::uint64_t>(n, sobol_replicates);
  const std::uint64_t points = std::bit_floor(n / replicates);
  const unsigned blocks =
      std::bit_floor(std::max(1U, sampling_blocks(points * replicates) / sobol_replicates));
  const unsigned threads = blocks * block_size;  // of one replicate: a power of 2 as well
  std::vector<Sums> totals(replicates);
  for (Slices slice(points, max_double_slice / sobol_replicates); slice.next();) {
    const auto run_length = static_cast<int>(lab::ceil_div(slice.size(), threads));
    sobol_kernel<<<dim3(blocks, replicates), block_size>>>(f, axes, seed, slice.first(),
                                                           slice.last(), run_length, partial.get());
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
    for (unsigned r = 0; r < replicates; ++r) totals[r] += add_up(partial, blocks, r);
  }
  return estimate_from(totals, points, double_rounding(points, threads));
}
