#include "profile/counting.hpp"

namespace emulator::profile {
namespace {

void keep_if_worst(Example& example, const Access& access, Cost cost) {
  const unsigned waste = cost.actual - cost.ideal;
  if (example.lanes != 0 && waste <= example.waste) return;
  example = {waste, access.bytes, access.lanes};
  for (const unsigned lane : EachLane{access.lanes}) example.offsets[lane] = access.index(lane);
}

// Calls visit(address, lanes that update it).
template <class Visit>
void for_each_address(const Access& access, Visit visit) {
  for_each_distinct(access, access.lanes, access.bytes, [&](unsigned lane, Mask same) {
    visit(access.region->address + access.index(lane), std::popcount(same));
  });
}

}  // namespace

void count_global(const Access& access, Cost sectors, std::vector<Updates>& updates,
                  Counts& counts) {
  if (access.kind == AccessKind::atomic) {
    counts.global_atomics += std::popcount(access.lanes);
    for_each_address(access, [&](std::uint64_t address, unsigned count) {
      updates.push_back({address, &access.instruction, count});
    });
    return;
  }
  const bool loads = access.kind == AccessKind::load;
  (loads ? counts.global_load_requests : counts.global_store_requests) +=
      access.is_continuation ? 0 : 1;
  (loads ? counts.global_load_sectors : counts.global_store_sectors) += sectors.actual;
  (loads ? counts.global_load_ideal_sectors : counts.global_store_ideal_sectors) += sectors.ideal;
  (loads ? counts.global_load_bytes : counts.global_store_bytes) +=
      std::uint64_t{access.bytes} * std::popcount(access.lanes);
  keep_if_worst(counts.global_example, access, sectors);
}

void count_shared(const Access& access, Cost cost, UpdatesByAddress& updates, Counts& counts) {
  const unsigned requests = access.is_continuation ? 0 : 1;
  if (access.kind == AccessKind::atomic) {
    counts.shared_atomics += std::popcount(access.lanes);
    counts.shared_atomic_requests += requests;
    counts.shared_atomic_wavefronts += cost.actual;
    std::uint64_t& most = counts.shared_atomics_on_one_address;
    for_each_address(access, [&](std::uint64_t address, unsigned count) {
      most = std::max(most, updates.add(address, count));
    });
    return;
  }
  const bool loads = access.kind == AccessKind::load;
  (loads ? counts.shared_load_requests : counts.shared_store_requests) += requests;
  (loads ? counts.shared_load_wavefronts : counts.shared_store_wavefronts) += cost.actual;
  if (loads) counts.shared_load_bytes += std::uint64_t{access.bytes} * std::popcount(access.lanes);
  counts.bank_conflicts += cost.actual - cost.ideal;
  keep_if_worst(counts.shared_example, access, cost);
}

}  // namespace emulator::profile
