#include "profile/profile.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "profile/memory_cost.hpp"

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

void Kernel::add(const Measurement& measurement) {
  const Launch& launch = measurement.launch;
  ++launches;
  blocks += launch.grid.count();
  threads += threads_in(launch);
  if (threads_in(launch) > threads_in(largest_launch)) largest_launch = launch;
  tally.add(measurement.tally);
  if (!measurement.detail) return;

  const auto& [demands, estimate, found] = *measurement.detail;
  cycles += estimate.cycles;
  fixed_cycles += estimate.fixed_cycles;
  busiest_cycles += estimate.cycles * estimate.busiest;
  cycles_by_limit[estimate.limit] += estimate.cycles;
  for (const Remedy& remedy : found) {
    RemedySum& sum = remedies[remedy.kind];
    sum.saved_cycles += remedy.saved_cycles;
    if (remedy.saved_cycles > sum.best.saved_cycles)
      sum = {sum.saved_cycles, remedy, launch.grid.count(), launch.block.count()};
  }
  std::map<const Allocation*, double> fetched;
  for (const InstructionDemand& each : demands) {
    cycles_by_line[each.instruction->line] += std::max(
        0.0,
        std::inner_product(each.demand.begin(), each.demand.end(), estimate.weights.begin(), 0.0));
    dram_bytes += each.dram_bytes;
    read_sectors += each.counts.near.read_sectors;
    read_sectors_from_l2 += each.read_sectors_from_l2;
    read_sectors_from_dram += each.read_sectors_from_dram;
    if (const Allocation* memory = each.counts.near.input.get()) {
      inputs.try_emplace(memory->address, Input{memory->name, memory->allocated_at})
          .first->second.read_bytes += static_cast<double>(each.counts.global_load_bytes);
      fetched[memory] += each.read_sectors_from_dram * sector_bytes;
    }
  }
  for (const auto& [memory, bytes] : fetched)
    inputs[memory->address].bytes += std::min(bytes, static_cast<double>(memory->allocated_size));
}

void Profile::start() {
  if (std::exchange(is_started_, true)) return;
  ++meter_.profiles;
  machine_.observers.add(*this);
}

void Profile::stop() {
  if (!std::exchange(is_started_, false)) return;
  --meter_.profiles;
  machine_.observers.remove(*this);
}

void Profile::on_transfer(const Transfer& transfer) {
  if (transfer.operation.kind != Operation::Kind::copy || !transfer.from || !transfer.to) return;
  Copies& copies = copies_[side_of(*transfer.from) + "_to_" + side_of(*transfer.to)];
  if (std::exchange(last_transfer_, transfer.operation.id) != transfer.operation.id) ++copies.count;
  copies.bytes += transfer.to->count * transfer.to->first.count;
}

void Profile::on_operation_end(Operation& operation) {
  using enum Operation::Kind;
  if (operation.kind == marker || operation.kind == allocate || operation.kind == free) return;
  end_ = std::max(end_, operation.ends_at);
  if (operation.kind == library) not_estimated_.insert(operation.name);
  if (timeline_.size() < max_spans) {
    timeline_.push_back({operation.name, operation.stream, operation.kind,
                         operation.starts_at - start_, operation.ends_at - start_});
  } else {
    ++spans_left_out_;
  }

  const auto* measured = operation.attachments.find<Measured>();
  if (measured == nullptr) return;
  const Launch& launch = (*measured)->launch;
  const auto found = std::ranges::find(
      kernels_, launch.kernel, [](const Kernel& each) { return each.largest_launch.kernel; });
  Kernel& sums = found != kernels_.end() ? *found : kernels_.emplace_back(launch);
  sums.add(**measured);
  if (operation.parent != nullptr) ++sums.launches_from_device;
}

}  // namespace emulator::profile
