#pragma once

#include "engine/program.hpp"

namespace emulator::runtime {

// Gives kernels the device runtime API, as built-in functions.
void add_device_runtime(Program& program);

}  // namespace emulator::runtime
