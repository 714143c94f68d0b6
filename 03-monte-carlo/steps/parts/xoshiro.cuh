// xoshiro128+ (Blackman and Vigna, 2018): a generator whose state is four words, kept in registers.
// A number costs one addition and a few shifts and exclusive ors, and no multiplication.
#pragma once

#include <curand_kernel.h>

#include <cstdint>

class Xoshiro {
 public:
  __device__ explicit Xoshiro(uint4 state) : state_(state) {}

  // One call to Philox picks a random start in the period of 2^128 - 1 numbers, for each pair of
  // `stream` and `round`. The chance that any two streams of a run overlap is below 2^-50.
  __device__ Xoshiro(std::uint64_t seed, std::uint64_t stream, std::uint64_t round) {
    curandStatePhilox4_32_10_t philox;
    curand_init(seed, stream, 4 * round, &philox);
    state_ = curand4(&philox);
  }

  // excerpt: xoshiro
  __device__ std::uint32_t bits() {
    auto& [a, b, c, d] = state_;
    const std::uint32_t result = a + d;
    const std::uint32_t shifted = b << 9;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = d << 11 | d >> 21;
    return result;
  }

  // Between `from` and `from + width`, in the middle of one of 2^23 equal steps. The lowest bits
  // are this generator's weak ones, so the top 23 become the fraction of a float in [1, 2). One
  // multiply-add moves that into place, since the inner one is the same at every call.
  __device__ float uniform(float from = 0, float width = 1) {
    const float one_to_two = __uint_as_float(0x3f800000 + (bits() >> 9));
    return fmaf(one_to_two, width, fmaf(width, 0x1p-24f - 1, from));
  }
  // end excerpt

 private:
  uint4 state_;
};
