#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>

namespace emulator {

// "1 byte", "2 bytes".
inline std::string counted(unsigned long long count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace emulator
