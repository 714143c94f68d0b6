#include "engine/shape.hpp"

#include <algorithm>

namespace emulator {
namespace {

constexpr Lanes<std::uint64_t> hash_factors = [] {
  Lanes<std::uint64_t> factors{};
  std::uint64_t state = 0;
  for (std::uint64_t& factor : factors) {
    state = (state ^ state >> 29) * 0xbf58476d1ce4e5b9 + 0x9e3779b97f4a7c15;
    factor = state | 1;
  }
  return factors;
}();

}  // namespace

// The loops here have no branches, so that the compiler makes vector instructions of them.
void Shape::complete() {
  const unsigned leader = first_lane(lanes);
  std::int32_t least = 0, most = 0, bits = 0;
  std::uint64_t sum = (std::uint64_t{lanes} << 8 | bytes) * 0x94d049bb133111eb;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const std::uint32_t own = (lanes >> lane & 1) * (lane - leader) * lane_stride;
    offset[lane] = distance[lane] + static_cast<std::int32_t>(own);
    least = std::min(least, distance[lane]);
    most = std::max(most, distance[lane]);
    bits |= distance[lane];
    sum += static_cast<std::uint32_t>(offset[lane]) * hash_factors[lane];
  }
  lowest = least;
  highest = most;
  any_distance = bits;
  hash = sum;

  Lanes<std::int32_t> steps;
#pragma GCC unroll 32
  for (unsigned lane = 0; lane < warp_size; ++lane)
    steps[lane] = offset[lane] - offset[(lane - 1) % warp_size];
  const Mask pairs = lanes & lanes << 1;
  const auto step = static_cast<std::int32_t>(bytes);
  follows = pairs & lanes_where([&](unsigned lane) { return steps[lane] == step; });
  repeats = pairs & lanes_where([&](unsigned lane) { return steps[lane] == 0; });
}

}  // namespace emulator
