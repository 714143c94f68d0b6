// Draw x more often where the function is large, and weigh each sample down to match. The nearer
// the density is to the function's shape, the nearer the weighted samples are to a constant.
#include <curand_kernel.h>

#include "common/thread.cuh"
#include "workspace.hpp"

namespace {

template <class F>
struct Reweighted {
  double from;
  double to;

  __host__ __device__ double operator()(double u) const {
    const Weighted point = F::importance(u, from, to);
    return F{}(&point.x) * point.weight;
  }
};

template <class F>
__global__ void sample(F f, double typical, std::uint64_t seed, std::uint64_t first,
                       std::uint64_t last, Sums* partial) {
  Sums sums = partial[lab::thread_index()];
  for (std::uint64_t i = first + lab::thread_index(); i < last; i += lab::thread_count()) {
    curandStatePhilox4_32_10_t state;
    curand_init(seed, 0, 4 * i, &state);
    sums.add(f(curand_uniform2_double(&state).x), typical);
  }
  partial[lab::thread_index()] = sums;
}

template <class F>
concept HasImportance = requires { &F::importance; };

template <class F>
Method method_for(F /*kind*/, const Problem& /*problem*/, Workspace& /*workspace*/) {
  return {};
}

template <HasImportance F>
Method method_for(F /*kind*/, const Problem& problem, Workspace& workspace) {
  return {.integrate = [=, &workspace] {
    const Reweighted<F> f{problem.from, problem.to};
    const double typical = f(0.5);
    const unsigned blocks = blocks_to_share(problem.n);
    const Sums sums =
        workspace.add_up(blocks, problem.n, [&](std::uint64_t first, std::uint64_t last) {
          sample<<<blocks, block_size>>>(f, typical, problem.seed, first, last,
                                         workspace.partial.get());
        });
    return estimate_from(sums, typical, problem.n);
  }};
}

}  // namespace

Method importance(const Problem& problem, Workspace& workspace) {
  return std::visit([&](auto kind) { return method_for(kind, problem, workspace); },
                    problem.integrand);
}
