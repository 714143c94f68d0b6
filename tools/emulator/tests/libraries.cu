#include <curand_kernel.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include "common/curand.hpp"
#include "support.cuh"

namespace {

__global__ void one_each(unsigned* out) {
  curandStatePhilox4_32_10_t state;
  curand_init(1234, 0, threadIdx.x, &state);
  out[threadIdx.x] = curand(&state);
}

__global__ void sobol_quartile(unsigned* directions, float* out) {
  for (int bit = 0; bit < 32; ++bit) directions[bit] = 1U << (31 - bit);
  curandStateSobol32_t state;
  curand_init(directions, 2, &state);  // the point 3/4
  *out = curand_normal(&state);
}

__global__ void squares(int* out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }

}  // namespace

TEST_CASE("both of cuRAND's interfaces give the known answers") {
  const Zeros<unsigned> from_kernel(4);
  one_each<<<1, 4>>>(from_kernel.get());
  const Zeros<unsigned> from_library(4);
  curandGenerator_t generator = nullptr;
  CURAND_CHECK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
  const lab::Generator owner(generator);
  CURAND_CHECK(curandSetPseudoRandomGeneratorSeed(generator, 1234));
  CURAND_CHECK(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_LEGACY));
  CURAND_CHECK(curandGenerate(generator, from_library.get(), 4));
  const std::vector<unsigned> known{546353992, 3665621163, 1140953199, 3419031310};
  CHECK(from_library.read() == known);
  CHECK(from_kernel.read() == known);
}

TEST_CASE("Sobol normals are not silently zero") {
  const Zeros<unsigned> directions(32);
  const Zeros<float> out(1);
  sobol_quartile<<<1, 1>>>(directions.get(), out.get());
  CHECK(out.read()[0] == doctest::Approx(0.67449));
}

TEST_CASE("Thrust and kernels share memory") {
  const Zeros<int> raw(10);
  squares<<<1, 10>>>(raw.get());
  CHECK(thrust::reduce(thrust::device, raw.get(), raw.get() + 10) == 285);
  thrust::device_vector<int> vector(10);
  squares<<<1, 10>>>(thrust::raw_pointer_cast(vector.data()));
  const int last = vector[9];
  CHECK(last == 81);
}
