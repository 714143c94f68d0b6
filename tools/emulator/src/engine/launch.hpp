#pragma once

#include <cstdint>
#include <vector>

#include "engine/program.hpp"

namespace emulator {

struct Dim3 {
  std::uint32_t x = 1, y = 1, z = 1;

  [[nodiscard]] std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  [[nodiscard]] std::uint32_t operator[](unsigned axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }
  // The index of the element that comes `rank`th, with x changing fastest.
  [[nodiscard]] Dim3 index_of(std::uint64_t rank) const {
    if (rank < x) return {static_cast<std::uint32_t>(rank), 0, 0};
    return {static_cast<std::uint32_t>(rank % x), static_cast<std::uint32_t>(rank / x % y),
            static_cast<std::uint32_t>(rank / x / y)};
  }
  auto operator<=>(const Dim3&) const = default;
};

struct Launch {
  const Function* kernel = nullptr;
  Dim3 grid;
  Dim3 block;
  std::uint32_t dynamic_shared_bytes = 0;
  bool cooperative = false;
  std::vector<std::byte> parameters;  // laid out as kernel->parameters says

  [[nodiscard]] unsigned warps_per_block() const {
    return (block.count() + warp_size - 1) / warp_size;
  }
  [[nodiscard]] BlockNeeds block_needs() const {
    return kernel->block_needs(block.count(), dynamic_shared_bytes);
  }
  auto operator<=>(const Launch&) const = default;
};

}  // namespace emulator
