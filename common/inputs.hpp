// Test inputs as a function of seed and index. Any element can be made again on demand, so
// checking a billion results needs no copy of a billion inputs.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace lab {

// SplitMix64's finalizer (Steele, Lea and Flood, 2014): each bit in sways every bit out.
__host__ __device__ constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

__host__ __device__ constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  return scramble(scramble(seed) + (index + 1) * golden_ratio);
}

// In [0, 1), with the 24 bits that a float holds.
__host__ __device__ constexpr float random_float(std::uint64_t seed, std::uint64_t index) {
  return static_cast<float>(static_cast<int>(random_bits(seed, index) >> 40)) * 0x1p-24f;
}

}  // namespace lab
