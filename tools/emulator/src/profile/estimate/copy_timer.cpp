#include "profile/estimate/copy_timer.hpp"

#include "profile/estimate/migration.hpp"

namespace emulator::profile {
namespace {

using Engine = Operation::Engine;

// Empty for the device's own memory.
std::string host_memory_of(const Rows& rows) {
  if (rows.allocation == nullptr) return "pageable";
  const MemoryKind kind = rows.allocation->kind;
  return kind == MemoryKind::pinned || kind == MemoryKind::registered ? "pinned" : "";
}

}  // namespace

CopyTimer::CopyTimer(Machine& machine, const Constants& constants)
    : machine_(machine), constants_(constants) {
  machine.clock.launch_seconds = constants.seconds(constants.host_launch);
  machine.clock.call_seconds = constants.seconds(constants.host_call);
  machine.clock.wake_seconds = constants.seconds(constants.host_wake);
  machine.clock.timestamp_seconds = constants.seconds(constants.timestamp);
}

void CopyTimer::on_transfer(const Transfer& transfer) {
  Operation& operation = transfer.operation;
  if (operation.kind == Operation::Kind::library || !transfer.to) return;
  const std::string to = host_memory_of(*transfer.to),
                    from = transfer.from ? host_memory_of(*transfer.from) : "";
  const auto [name, engine] =
      !transfer.from  ? std::pair<std::string, Engine>("set", Engine::multiprocessors)
      : !from.empty() ? std::pair("from_" + from, Engine::copies_in)
      : !to.empty()   ? std::pair("to_" + to, Engine::copies_out)
                      : std::pair<std::string, Engine>("within_device", Engine::multiprocessors);
  const CopyCost& cost = constants_.copies.at(name);
  const auto bytes = static_cast<double>(transfer.to->count * transfer.to->first.count);
  operation.engine = engine;
  operation.duration +=
      constants_.seconds((operation.duration == 0 ? cost.start : 0) + bytes * cost.byte);
}

void CopyTimer::on_prefetch(Operation& operation, Allocation& managed, Range bytes,
                            bool to_device) {
  const Migration how = to_device ? Migration::prefetch_to_device : Migration::prefetch_to_host;
  operation.engine = to_device ? Engine::copies_in : Engine::copies_out;
  operation.duration = constants_.seconds(migrate(managed, bytes, how, constants_));
}

void CopyTimer::on_timestamp() {
  for (const auto& [address, allocation] : machine_.memory.all()) {
    if (allocation->kind != MemoryKind::managed || allocation->freed) continue;
    const double cycles = find_host_faults(*allocation, {0, allocation->size}, constants_);
    machine_.clock.stall_host(constants_.seconds(cycles));
  }
}

}  // namespace emulator::profile
