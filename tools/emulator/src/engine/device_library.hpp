// The parts of the C library that device code may call.
#pragma once

#include "engine/builtins.hpp"
#include "engine/grid.hpp"

namespace emulator {

void add_device_library(Program& program);

void device_printf(const BuiltinCall& call);
void device_assert_failed(const BuiltinCall& call);
void device_malloc(const BuiltinCall& call);
void device_free(const BuiltinCall& call);

// Null if the heap has no room.
Allocation* allocate_from_heap(Machine& machine, std::uint64_t bytes, const Origin& origin);

}  // namespace emulator
