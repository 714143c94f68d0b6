// What the atomics share with the bulk copies that reduce.
#pragma once

#include "engine/access.hpp"
#include "engine/decoder.hpp"

namespace emulator::isa {

// Takes an operation and its type, such as .add.f32, and gives them to the instruction.
Type take_update(Decoder& decoder);

// Carries that operation out for an access that has been located. Lane i's operand is at
// values + i * access.bytes.
void update_bytes(Access& access, const void* values);

}  // namespace emulator::isa
