#include "support/host_threads.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "support/text.hpp"

namespace emulator {

bool is_blocked(pid_t thread) {
  // This holds the number and the arguments of the system call that the thread is in, or "running".
  std::ifstream state(fmt::format("/proc/self/task/{}/syscall", thread));
  long call = -1;
  std::array<unsigned long, 4> arguments{};
  state >> call >> std::hex;
  for (unsigned long& argument : arguments) state >> argument;
  const bool has_time_limit = arguments[3] != 0;
  return state && call == SYS_futex && !has_time_limit;
}

bool others_are_blocked(const std::vector<pid_t>& except) {
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task", error)) {
    const pid_t thread = std::stoi(entry.path().filename());
    const bool counts = thread != gettid() && std::ranges::count(except, thread) == 0;
    if (counts && !is_blocked(thread)) return false;
  }
  return true;
}

}  // namespace emulator
