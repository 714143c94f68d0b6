#include "engine/update_buffer.hpp"

#include <utility>

namespace emulator {

void UpdateBuffer::add(Region& region, std::uint64_t index, std::uint64_t value,
                       const Instruction& instruction) {
  if (!contents_) contents_ = std::make_unique<Contents>();
  if (std::ranges::find(regions_, &region) == regions_.end()) regions_.push_back(&region);
  const Total added{{region.data + index, value, &instruction},
                    Shard::bucket_of(region.address + index)};
  Total& total = contents_->totals[(region.address / Shard::page_bytes + index / 4) % total_count];
  const bool can_combine = !ptx::is_float(instruction.type) &&
                           instruction.memory.update != Update::inc &&
                           instruction.memory.update != Update::dec;
  if (total.update.place == added.update.place && total.update.instruction == &instruction) {
    const PendingUpdate onto_total{reinterpret_cast<std::byte*>(&total.update.value), value,
                                   &instruction};
    return instruction.reduce({&onto_total, 1});
  }
  if (total.update.place != nullptr) keep(std::exchange(total, {}));
  if (can_combine) {
    total = added;
  } else {
    keep(added);
  }
}

void UpdateBuffer::keep(const Total& total) {
  contents_->by_bucket[total.bucket].push_back(total.update);
  ++count_;
}

void UpdateBuffer::close() {
  if (regions_.empty()) return;
  for (Total& total : contents_->totals) {
    if (total.update.place != nullptr) keep(std::exchange(total, {}));
  }
}

void UpdateBuffer::commit(Shard shard) const {
  for (unsigned bucket = 0; count_ != 0 && bucket < Shard::bucket_count; ++bucket) {
    if (!shard.has_bucket(bucket)) continue;
    for (std::span<const PendingUpdate> rest = contents_->by_bucket[bucket]; !rest.empty();) {
      const Instruction* instruction = rest[0].instruction;
      std::size_t count = 1;
      while (count < rest.size() && rest[count].instruction == instruction) ++count;
      instruction->reduce(rest.first(count));
      rest = rest.subspan(count);
    }
  }
}

void UpdateBuffer::clear() {
  if (regions_.empty()) return;
  for (Region* region : regions_) ++region->version;
  for (auto& updates : contents_->by_bucket) updates.clear();
  regions_.clear();
  count_ = 0;
}

}  // namespace emulator
