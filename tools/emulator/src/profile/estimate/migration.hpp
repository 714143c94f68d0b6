// Where the pages of managed memory would be.
#pragma once

#include "engine/memory.hpp"

namespace emulator::profile {

// A card moves this much at a time.
constexpr std::uint64_t migrating_bytes = 64 << 10;

// Each of these returns how many bytes must move.
std::uint64_t bring_to_device(const Allocation& managed, Range bytes);
std::uint64_t bring_to_host(const Allocation& managed, Range bytes);

}  // namespace emulator::profile
