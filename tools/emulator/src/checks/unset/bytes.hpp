// Which bytes of a region are unset, as one block sees them.
#pragma once

#include <cstring>
#include <map>

#include "checks/unset/shadow_memory.hpp"

namespace emulator::unset {

// Null for memory that needs no shadow: what starts out set, and what the host can write.
inline ShadowMemory* shadow_memory_of(const Region& region) {
  if (auto* shadow = region.attachments.find<ShadowMemory>()) return shadow;
  const bool is_blocks = region.space == Space::shared || region.space == Space::local;
  return is_blocks ? &region.attachments.get<ShadowMemory>(region) : nullptr;
}

// Whether it starts out holding unset_pattern.
inline bool has_pattern(const Region& region) {
  const Allocation* allocation = as_allocation(region);
  return allocation != nullptr && !allocation->is_variable &&
         (allocation->kind == MemoryKind::managed || allocation->kind == MemoryKind::pinned);
}

inline std::uint64_t word_around(const Region& region, std::uint64_t index) {
  std::uint64_t word = 0;
  std::memcpy(&word, region.data + index / 8 * 8, 8);
  return word;
}

// On a journal: the bytes of its buffered stores that are unset, by address.
struct PendingByte {
  Allocation* allocation;
  const Source* source;
};
struct PendingBytes : std::map<std::uint64_t, PendingByte> {};

inline bool has_pending_bytes(const Journal& journal) {
  const auto* pending = journal.attachments.find<PendingBytes>();
  return pending != nullptr && !pending->empty();
}

class Bytes {
 public:
  [[gnu::always_inline]] explicit Bytes(const Access& access)
      : shadow(shadow_memory_of(*access.region)),
        region_(*access.region),
        journal_(*access.warp.block.journal) {
    if (region_.space == Space::global && journal_.is_buffered)
      pending_ = journal_.attachments.find<PendingBytes>();
    if (pending_ != nullptr && pending_->empty()) pending_ = nullptr;
  }

  [[nodiscard]] bool all_set() const {
    return shadow != nullptr ? shadow->all_set() && pending_ == nullptr : !has_pattern(region_);
  }

  [[gnu::always_inline]] [[nodiscard]] bool any_unset(Range bytes) const {
    if (pending_ != nullptr && has_pending(bytes)) return true;
    return is_unset_in_memory(bytes) && (!is_buffered() || is_unset_despite_stores(bytes));
  }
  [[nodiscard]] bool is_unset(std::uint64_t index) const { return any_unset({index, 1}); }

  // For a byte that is unset: null unless it holds a result.
  [[nodiscard]] const Source* source_at(std::uint64_t index) const {
    if (pending_ != nullptr && has_pending({index, 1}))
      return pending_->at(region_.address + index).source;
    return shadow != nullptr ? shadow->source_at(index) : nullptr;
  }

  // These two are for a region that has a shadow.
  void set(const Access& store) const;
  void unset(Range bytes, const Source* source) const;

  ShadowMemory* const shadow;

 private:
  [[nodiscard]] bool is_buffered() const {
    return region_.space == Space::global && journal_.is_buffered;
  }
  [[nodiscard]] bool has_pending(Range bytes) const {
    const auto next = pending_->lower_bound(region_.address + bytes.first);
    return next != pending_->end() && next->first < region_.address + bytes.end();
  }
  [[gnu::always_inline]] [[nodiscard]] bool is_unset_in_memory(Range bytes) const {
    if (shadow != nullptr) return !shadow->all_set(bytes);
    bool found = false;
    for (std::uint64_t i = bytes.first / 8 * 8; i < bytes.end(); i += 8)
      found |= word_around(region_, i) == unset_pattern;
    return found;
  }
  [[nodiscard]] bool is_unset_despite_stores(Range bytes) const;

  Region& region_;
  Journal& journal_;
  PendingBytes* pending_ = nullptr;
};

// Brings the shadows up to date with a journal's stores, and then with its unset bytes.
void commit_stores(const Journal& journal, Shard shard);
void merge_pending_bytes(Journal& journal);

}  // namespace emulator::unset
