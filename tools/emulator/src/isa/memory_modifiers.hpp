#pragma once

#include "engine/decoder.hpp"

namespace emulator::isa {

Space take_space(Decoder& decoder);

// Sets the instruction's space, order and scope, and the cache that it uses.
void take_memory_modifiers(Decoder& decoder, Order default_order);

void set_access(Decoder& decoder, MemoryEffect::Route route, AccessKind kind);

}  // namespace emulator::isa
