// Carries unset values between memory and registers.
#pragma once

#include "engine/access.hpp"

namespace emulator::unset {

void follow_access(const Access& access);

}  // namespace emulator::unset
