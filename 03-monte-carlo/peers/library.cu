// No kernel of our own: cuRAND writes the samples to memory, and Thrust reads them back.
#include <thrust/execution_policy.h>
#include <thrust/transform_reduce.h>

#include <cuda/std/functional>

#include "common/curand.hpp"
#include "workspace.hpp"

namespace {

template <int dimensions>
struct Point {
  float u[dimensions];
};

template <class F>
struct SumsOfOne {
  F f;

  __host__ __device__ Sums operator()(const Point<F::dimensions>& point) const {
    const float value = f(point.u);
    return {value, (value - f.typical) * (value - f.typical)};
  }
};

}  // namespace

Method with_libraries(const Problem& problem, Workspace& workspace) {
  curandGenerator_t created = nullptr;
  CURAND_CHECK(curandCreateGenerator(&created, CURAND_RNG_PSEUDO_PHILOX4_32_10));
  const std::shared_ptr generator = lab::Generator(created);
  CURAND_CHECK(curandSetGeneratorOrdering(created, CURAND_ORDERING_PSEUDO_DYNAMIC));
  const std::shared_ptr buffer = lab::device_array<float>(library_buffer_floats(problem));

  const auto seed = [=] {
    CURAND_CHECK(curandSetPseudoRandomGeneratorSeed(generator.get(), problem.seed));
    CURAND_CHECK(curandSetGeneratorOffset(generator.get(), 0));
    CURAND_CHECK(curandGenerateSeeds(generator.get()));
  };
  const auto integrate = [=, &workspace]<class F>(F f) {
    const auto* points = reinterpret_cast<const Point<F::dimensions>*>(buffer.get());
    Sums sums;
    in_slices(problem.n, library_buffer_floats(problem) / F::dimensions,
              [&](std::uint64_t first, std::uint64_t last) {
                CURAND_CHECK(curandGenerateUniform(generator.get(), buffer.get(),
                                                   (last - first) * F::dimensions));
                sums = thrust::transform_reduce(thrust::device(workspace.scratch), points,
                                                points + (last - first), SumsOfOne<F>{f}, sums,
                                                cuda::std::plus<Sums>{});
              });
    return estimate_from(sums, f.typical, problem.n);
  };
  return {seed, [=] { return with_integrand<float>(problem, integrate); }};
}
