#pragma once

namespace emulator::host {

class HostAccessChecker;

// Has the C library's functions that hand a buffer to Linux tell the checker first. False if the
// program's calls do not come through the emulator, as when Python has loaded it. No page may then
// be protected.
bool watch_system_calls(HostAccessChecker& checker);

}  // namespace emulator::host
