#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "support/workers.hpp"

namespace emulator {

// Wide enough that different bytes never meet by chance.
using Hash = std::array<std::uint64_t, 2>;

Hash hash_of(std::span<const std::byte> bytes, Workers& workers);

}  // namespace emulator
