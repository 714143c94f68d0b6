// Carries unset values through copies, and checks those that reach the host.
#pragma once

#include "engine/observer.hpp"

namespace emulator {
class Machine;
}

namespace emulator::unset {

void follow_transfer(Machine& machine, const Transfer& transfer);

}  // namespace emulator::unset
