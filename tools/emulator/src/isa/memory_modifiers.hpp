#pragma once

#include "engine/decoder.hpp"

namespace emulator::isa {

// Each block is a cluster by itself, so a cluster's shared memory and scope are the block's.
Space take_space(Decoder& decoder);

// Sets the instruction's space, order and scope, and the cache that it uses.
void take_memory_modifiers(Decoder& decoder, Order default_order);

// Sets only the cache. The other hints change nothing here, and a cache policy's operand is not
// read.
void take_cache_hints(Decoder& decoder);

void set_access(Decoder& decoder, MemoryEffect::Route route, AccessKind kind);

}  // namespace emulator::isa
