#include "checks/unset/bytes.hpp"

namespace emulator::unset {
namespace {

void note_change(const Region& region, bool changed) {
  Allocation* allocation = as_allocation(region);
  if (changed && allocation != nullptr)
    std::atomic_ref(allocation->shadow_version).fetch_add(1, std::memory_order_relaxed);
}

}  // namespace

bool Bytes::is_unset_despite_stores(Range bytes) const {
  const StoreBuffer& stores = journal_.stores;
  if (stores.has_written({region_.address + bytes.first, bytes.count})) return false;
  if (!stores.holds_part_of(region_)) return true;
  // In memory that has no shadow, a store to any byte of a word counts for all of it.
  const auto is_stored = [&](std::uint64_t index) {
    const std::uint64_t address = region_.address + index;
    const StoreBuffer::Line* line = stores.find(address / StoreBuffer::line_bytes);
    const std::uint64_t first = address % StoreBuffer::line_bytes;
    return line != nullptr &&
           any_bit_is_set(line->written.data(),
                          shadow != nullptr ? Range{first, 1} : Range{first / 8 * 8, 8});
  };
  for (std::uint64_t index = bytes.first; index < bytes.end(); ++index) {
    if (is_unset_in_memory({index, 1}) && !is_stored(index)) return true;
  }
  return false;
}

void Bytes::set(const Access& store) const {
  if (pending_ != nullptr) {
    store.for_each_run([&](Range run) {
      pending_->erase(pending_->lower_bound(region_.address + run.first),
                      pending_->lower_bound(region_.address + run.end()));
    });
  }
  if (shadow->all_set()) return;
  if (region_.space == Space::global) shadow->note_writer(store);
  if (!is_buffered()) note_change(region_, shadow->set(store));
}

void Bytes::unset(Range bytes, const Source* source) const {
  if (!is_buffered()) return note_change(region_, shadow->unset(bytes, source));
  auto& pending = journal_.attachments.get<PendingBytes>();
  for (std::uint64_t index = bytes.first; index < bytes.end(); ++index) {
    if (pending
            .insert_or_assign(region_.address + index, PendingByte{as_allocation(region_), source})
            .second) {
      journal_.observers_bytes += 4 * sizeof(PendingByte);
    }
  }
}

void commit_stores(const Journal& journal, Shard shard) {
  for (const Region* region : journal.stores.regions()) {
    ShadowMemory* shadow = region->attachments.find<ShadowMemory>();
    if (shadow == nullptr || shadow->all_set()) continue;
    std::uint64_t count = 0;
    journal.stores.for_each_line(shard, [&](const StoreBuffer::Line& line) {
      if (line.region != region) return;
      const std::uint64_t word = region->index_of(line.address) / 64;
      count +=
          shadow->set_word(word, line.written[0]) + shadow->set_word(word + 1, line.written[1]);
    });
    if (count != 0) shadow->count_as_set(count);
    note_change(*region, count != 0);
  }
}

void merge_pending_bytes(Journal& journal) {
  auto* pending = journal.attachments.find<PendingBytes>();
  if (pending == nullptr) return;
  for (const auto& [address, byte] : *pending) {
    Allocation& allocation = *byte.allocation;
    note_change(
        allocation,
        shadow_memory_of(allocation)->unset({allocation.index_of(address), 1}, byte.source));
  }
  pending->clear();
}

}  // namespace emulator::unset
