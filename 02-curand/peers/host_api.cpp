// cuRAND's host API: you call it from the host, and it launches kernels of its own.
#include "common/curand.hpp"
#include "common/owners.hpp"
#include "generators.hpp"

namespace {

void draw_normals(curandGenerator_t generator, float* out, std::size_t n, float* spare_pair) {
  // Normals are made in pairs, and an odd count is an error. The last one comes from a spare pair.
  if (n >= 2) CURAND_CHECK(curandGenerateNormal(generator, out, n - n % 2, 0, 1));
  if (n % 2 == 0) return;
  CURAND_CHECK(curandGenerateNormal(generator, spare_pair, 2, 0, 1));
  CUDA_CHECK(cudaMemcpy(out + n - 1, spare_pair, sizeof(float), cudaMemcpyDeviceToDevice));
}

Source host_api(curandRngType_t type, curandOrdering_t ordering, const Request& request) {
  curandGenerator_t generator = nullptr;
  CURAND_CHECK(curandCreateGenerator(&generator, type));
  const std::shared_ptr owner = lab::Generator(generator);
  const std::shared_ptr spare_pair = lab::device_array<float>(2);
  CURAND_CHECK(curandSetGeneratorOrdering(generator, ordering));

  const auto seed = [=] {
    if (type != CURAND_RNG_QUASI_SOBOL32) {  // which is one fixed sequence
      CURAND_CHECK(curandSetPseudoRandomGeneratorSeed(owner.get(), request.seed));
    }
    if (type != CURAND_RNG_PSEUDO_MTGP32) {  // which cannot jump
      CURAND_CHECK(curandSetGeneratorOffset(owner.get(), 0));
    }
    CURAND_CHECK(curandGenerateSeeds(owner.get()));  // or the first draw would pay for it
  };
  const auto draw = [=] {
    if (request.distribution == Distribution::normal) {
      draw_normals(owner.get(), request.out, request.n, spare_pair.get());
    } else if (request.n > 0) {
      CURAND_CHECK(curandGenerateUniform(owner.get(), request.out, request.n));
    }
  };
  return {seed, draw};
}

// The fastest ordering. It lets cuRAND fit its grid to the card, so cards differ in their numbers.
constexpr curandOrdering_t dynamic = CURAND_ORDERING_PSEUDO_DYNAMIC;

}  // namespace

// With the dynamic ordering, XORWOW's threads start out unevenly: a million normals fail the test
// of chi-square on an H100 or H200, for every seed tried. In a long run the rest drown that out.
Source host_xorwow(const Request& request) {
  const bool is_long = request.n >= 1 << 24;
  return host_api(CURAND_RNG_PSEUDO_XORWOW, is_long ? dynamic : CURAND_ORDERING_PSEUDO_DEFAULT,
                  request);
}
Source host_mrg32k3a(const Request& request) {
  return host_api(CURAND_RNG_PSEUDO_MRG32K3A, dynamic, request);
}
Source host_mtgp32(const Request& request) {
  return host_api(CURAND_RNG_PSEUDO_MTGP32, dynamic, request);
}
Source host_philox(const Request& request) {
  return host_api(CURAND_RNG_PSEUDO_PHILOX4_32_10, dynamic, request);
}
Source host_sobol(const Request& request) {
  return host_api(CURAND_RNG_QUASI_SOBOL32, CURAND_ORDERING_QUASI_DEFAULT, request);
}
