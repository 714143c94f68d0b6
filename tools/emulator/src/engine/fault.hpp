#pragma once

#include <cstdint>

namespace emulator {

// Ends a grid, as the hardware would. The runtime turns it into a sticky error.
enum class Fault : std::uint8_t {
  none,
  illegal_address,
  misaligned_address,
  assertion,
  trap,
  hang  // a card would wait for ever
};

// Thrown by an instruction, and caught where its block's turn began.
struct GridFailure {
  Fault fault;
};

}  // namespace emulator
