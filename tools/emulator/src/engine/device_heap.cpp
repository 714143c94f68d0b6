#include "engine/describe.hpp"
#include "engine/device_library.hpp"
#include "engine/machine.hpp"

namespace emulator {
namespace {

Origin origin_of(const BuiltinCall& call) { return Origin(user_line(call.warp, call.instruction)); }

}  // namespace

Allocation* allocate_from_heap(Machine& machine, std::uint64_t bytes, const Origin& origin) {
  const std::uint64_t limit = machine.limits.heap_bytes;
  const bool fits = bytes <= limit && machine.memory.heap_bytes_in_use() <= limit - bytes;
  return fits ? machine.memory.allocate(MemoryKind::heap, bytes, origin) : nullptr;
}

void device_malloc(const BuiltinCall& call) {
  const auto bytes = call.argument<std::uint64_t>(0);
  const Allocation* allocation =
      allocate_from_heap(call.warp.block.grid.machine, bytes, origin_of(call));
  call.set_result(allocation != nullptr ? allocation->address : 0);
}

void device_free(const BuiltinCall& call) {
  const auto address = call.argument<std::uint64_t>(0);
  if (address == 0) return;
  Machine& machine = call.warp.block.grid.machine;
  Allocation* allocation = machine.memory.nearest(address);
  if (allocation == nullptr || allocation->address != address || allocation->freed ||
      allocation->kind != MemoryKind::heap) {
    machine.observers.on_bad_free(call.warp, call.instruction, call.lane, address);
    throw GridFailure{Fault::illegal_address};
  }
  machine.observers.on_device_free(call.warp, call.instruction, call.lane, *allocation);
  machine.memory.release(*allocation, origin_of(call));
}

}  // namespace emulator
