#pragma once

#include <optional>

#include "engine/warp.hpp"

namespace emulator {

struct Overflow {
  SourceLine line;
  std::int64_t value;  // the true result
};

// For an access that has just failed: a step in working out its address whose result did not fit in
// a 32-bit int. Registers that have been used again since are worked out afresh.
std::optional<Overflow> find_overflow(Warp& warp, const Instruction& access, unsigned lane);

}  // namespace emulator
