// Cut the domain into equal cells and take one sample in each: no clumps and no gaps. Only the
// change of the function within a cell is left to chance.
#include <curand_kernel.h>

#include <algorithm>

#include "common/thread.cuh"
#include "workspace.hpp"

namespace {

// One sample in a cell says nothing about its spread, so the error bar comes from doing it all
// several times. More replicates would make each coarser, which loses more than it gains.
constexpr std::uint64_t most_replicates = 4;

std::uint64_t power(std::uint64_t base, int exponent) {
  return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

// pow may land just under a whole root, so round to nearest and then step down if need be.
std::uint64_t cells_per_axis(std::uint64_t budget, int dimensions) {
  const std::uint64_t side = std::llround(std::pow(static_cast<double>(budget), 1.0 / dimensions));
  return power(side, dimensions) > budget ? side - 1 : side;
}

template <class F>
__global__ void sample(F f, std::uint64_t seed, unsigned replicate, std::uint64_t side,
                       std::uint64_t first, std::uint64_t last, Sums* partial) {
  const double cell_width = 1.0 / static_cast<double>(side);
  double sum = 0;
  for (std::uint64_t cell = first + lab::thread_index(); cell < last; cell += lab::thread_count()) {
    curandStatePhilox4_32_10_t state;
    curand_init(seed, replicate, 4 * cell, &state);
    const uint4 bits = curand4(&state);
    const unsigned jitter[] = {bits.x, bits.y, bits.z, bits.w};
    double u[F::dimensions];
    std::uint64_t rest = cell;
    for (int axis = 0; axis < F::dimensions; ++axis, rest /= side) {
      const std::uint64_t place = axis + 1 < F::dimensions ? rest % side : rest;
      u[axis] = (static_cast<double>(place) + (jitter[axis] + 0.5) * 0x1p-32) * cell_width;
    }
    sum += f(u);
  }
  partial[lab::thread_index()].values += sum;
}

}  // namespace

Method stratified(const Problem& problem, Workspace& workspace) {
  const auto integrate = [=, &workspace](auto f) {
    std::vector<double> means(std::min(problem.n, most_replicates));
    const std::uint64_t side = cells_per_axis(problem.n / means.size(), f.dimensions);
    const std::uint64_t cells = power(side, f.dimensions);
    const unsigned blocks = blocks_to_share(cells);
    for (unsigned replicate = 0; replicate < means.size(); ++replicate) {
      const Sums sums =
          workspace.add_up(blocks, cells, [&](std::uint64_t first, std::uint64_t last) {
            sample<<<blocks, block_size>>>(f, problem.seed, replicate, side, first, last,
                                           workspace.partial.get());
          });
      means[replicate] = sums.values / static_cast<double>(cells);
    }
    return estimate_from(means, cells);
  };
  return {.integrate = [=] { return with_integrand<double>(problem, integrate); }};
}
