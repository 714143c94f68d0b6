// The words of reports on the host's accesses.
#pragma once

#include "checks/host/signals.hpp"
#include "checks/races/checker.hpp"

namespace emulator::host {

struct HostAccess {
  const Allocation& memory;
  Touch touch;
  const Origin& origin;
};

// The memory is the device's, or has been freed, or does not hold the address.
Diagnostic explain_bad_address(const HostAccess& access, std::uint64_t address);
Diagnostic explain_race(const HostAccess& access, races::RaceChecker::Conflict conflict,
                        bool in_host_function);
Diagnostic explain_concurrent_access(const HostAccess& access, const Operation& kernel);

}  // namespace emulator::host
