// Where the pages of managed memory would be.
#pragma once

#include "engine/memory.hpp"
#include "profile/estimate/constants.hpp"

namespace emulator::profile {

// A card moves this much at a time.
constexpr std::uint64_t migrating_bytes = 64 << 10;

enum class Migration : std::uint8_t { fault_to_device, prefetch_to_device, prefetch_to_host };

// Each of these returns its cycles. The host's page faults are found only afterwards, so they count
// towards whichever of the two next looks at their pages.
double migrate(const Allocation& managed, Range bytes, Migration how, const Constants& constants);
double find_host_faults(const Allocation& managed, Range bytes, const Constants& constants);

}  // namespace emulator::profile
