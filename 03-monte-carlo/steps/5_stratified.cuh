// `plain-stratified` in any number of dimensions, with all its replicates in one launch.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "../../common/thread.cuh"
#include "parts/estimate.hpp"
#include "parts/partial_sums.cuh"
#include "parts/slices.hpp"
#include "parts/xoshiro.cuh"

// One sample in a cell says nothing about its spread, so the error bar comes from doing it all
// several times. More replicates would make each coarser, which loses more than it gains.
constexpr unsigned stratified_replicates = 4;

inline std::uint64_t power(std::uint64_t base, int exponent) {
  return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

// The most that `budget` samples can fill.
// pow may land just under a whole root, so round to nearest and then step down if need be.
inline std::uint64_t cells_per_axis(std::uint64_t budget, int dimensions) {
  const std::uint64_t side = std::llround(std::pow(static_cast<double>(budget), 1.0 / dimensions));
  return power(side, dimensions) > budget ? side - 1 : side;
}

// The cube has `side` cells along each axis. This takes those from `first` up to `last`, and puts a
// point in each for every replicate.
template <class F>
__global__ void stratified_kernel(F f, std::uint64_t seed, std::uint64_t side, std::uint64_t first,
                                  std::uint64_t last, Sums* partial) {
  const double cell_width = 1.0 / static_cast<double>(side);
  const double step = cell_width * 0x1p-32;  // 32 random bits pick one of 2^32 steps across a cell
  Xoshiro generator(seed, lab::thread_index(), first);
  double sums[stratified_replicates] = {};
  for (std::uint64_t cell = first + lab::thread_index(); cell < last; cell += lab::thread_count()) {
    double corner[F::dimensions];
    std::uint64_t rest = cell;
    for (int axis = 0; axis < F::dimensions; ++axis, rest /= side) {
      const std::uint64_t place = axis + 1 < F::dimensions ? rest % side : rest;
      corner[axis] = static_cast<double>(place) * cell_width + step / 2;
    }
#pragma unroll
    for (double& sum : sums) {
      double u[F::dimensions];
      for (int axis = 0; axis < F::dimensions; ++axis) {
        u[axis] = corner[axis] + generator.bits() * step;
      }
      sum += f(u);
    }
  }
#pragma unroll
  for (unsigned r = 0; r < stratified_replicates; ++r) store_block_sum({sums[r]}, partial, r);
}

// Takes as many of the n samples as fill whole cubes of cells.
template <class F>
Estimate integrate_stratified(OnUnitCube<F, double> f, std::uint64_t n, std::uint64_t seed,
                              const PartialSums& partial) {
  const unsigned replicates = std::min<std::uint64_t>(n, stratified_replicates);
  const std::uint64_t side = cells_per_axis(n / replicates, F::dimensions);
  const std::uint64_t cells = power(side, F::dimensions);
  const unsigned blocks = sampling_blocks(cells * replicates);
  std::vector<Sums> totals(replicates);
  for (Slices slice(cells, max_double_slice / stratified_replicates); slice.next();) {
    stratified_kernel<<<blocks, block_size>>>(f, seed, side, slice.first(), slice.last(),
                                              partial.get());
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
    for (unsigned r = 0; r < replicates; ++r) totals[r] += add_up(partial, blocks, r);
  }
  return estimate_from(totals, cells, double_rounding(cells, blocks * block_size));
}
