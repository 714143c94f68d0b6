// The inputs that --data names.
#pragma once

#include <bit>
#include <functional>
#include <string>
#include <vector>

#include "common/inputs.hpp"

using ValueAt = std::function<float(std::size_t)>;

inline const std::vector<std::string> data_names{"uniform", "ones", "cancelling", "wide",
                                                 "integers"};

// Any sign and any digits, with a biased exponent in [lowest, lowest + count).
inline float any_float(std::uint64_t bits, unsigned lowest, unsigned count) {
  const auto exponent = static_cast<std::uint32_t>(lowest + (bits >> 32) % count);
  return std::bit_cast<float>((static_cast<std::uint32_t>(bits) & 0x807fffff) | exponent << 23);
}

inline ValueAt data_named(const std::string& name, std::size_t n, std::uint64_t seed) {
  if (name == "ones") return [](std::size_t) { return 1.0f; };
  if (name == "uniform") return [=](std::size_t i) { return lab::random_float(seed, i); };
  // From the subnormals up to 2^80, which leaves room for the sum.
  if (name == "wide") {
    return [=](std::size_t i) { return any_float(lab::random_bits(seed, i), 0, 207); };
  }
  if (name == "integers") {
    return [=](std::size_t i) { return static_cast<float>(lab::random_bits(seed, i) % 16) - 7; };
  }
  // Large values, then small ones, then the large ones negated: the small ones are the answer.
  return [=, third = n / 3](std::size_t i) {
    if (i < third) return any_float(lab::random_bits(seed, i), 127, 60);
    if (i < n - third) return lab::random_float(seed, i);
    return -any_float(lab::random_bits(seed, n - 1 - i), 127, 60);
  };
}
