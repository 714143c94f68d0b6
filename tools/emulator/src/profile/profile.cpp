#include "profile/profile.hpp"

#include <algorithm>
#include <utility>

namespace emulator::profile {
namespace {

std::string side_of(const Rows& rows) {
  const bool is_host = rows.allocation == nullptr || rows.allocation->kind == MemoryKind::pinned ||
                       rows.allocation->kind == MemoryKind::registered;
  return is_host ? "host" : "device";
}

std::uint64_t threads_in(const Launch& launch) {
  return launch.grid.count() * launch.block.count();
}

}  // namespace

void Profile::start() {
  Meter::install(machine_);
  stop();
  machine_.observers.add(*this);
}

void Profile::on_transfer(const Transfer& transfer) {
  if (transfer.operation.kind != Operation::Kind::copy || !transfer.from || !transfer.to) return;
  Copies& copies = copies_[side_of(*transfer.from) + "_to_" + side_of(*transfer.to)];
  if (std::exchange(last_transfer_, transfer.operation.id) != transfer.operation.id) ++copies.count;
  copies.bytes += transfer.to->count * transfer.to->first.count;
}

void Profile::on_operation_end(Operation& operation) {
  const auto* measured = operation.attachments.find<Measured>();
  if (measured == nullptr) return;
  const Launch& launch = (*measured)->launch;
  const auto found = std::ranges::find(kernels_, launch.kernel, &Kernel::function);
  Kernel& kernel = found != kernels_.end()
                       ? *found
                       : kernels_.emplace_back(Kernel{.function = launch.kernel,
                                                      .largest_launch = launch,
                                                      .tally = Tally(launch.kernel->reach())});
  ++kernel.launches;
  if (operation.parent != nullptr) ++kernel.launches_from_device;
  kernel.blocks += launch.grid.count();
  kernel.threads += threads_in(launch);
  if (threads_in(launch) > threads_in(kernel.largest_launch)) kernel.largest_launch = launch;
  kernel.tally.add((*measured)->tally);
}

}  // namespace emulator::profile
