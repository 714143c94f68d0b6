// What Linux says of the process's other threads.
#pragma once

#include <sys/types.h>

#include <vector>

namespace emulator {

// Whether the thread waits, with no time limit, for another thread to wake it.
bool is_blocked(pid_t thread);

// Whether that is so of every thread but the caller and these, so that none of them will act again
// unless one of those does.
bool others_are_blocked(const std::vector<pid_t>& except);

}  // namespace emulator
