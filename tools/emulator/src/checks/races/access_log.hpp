#pragma once

#include <memory>
#include <vector>

#include "checks/races/history.hpp"

namespace emulator::races {

// On a journal: its blocks' accesses to global memory, which are checked when it is committed. That
// is in the order of the blocks, so the same races are found on any number of cores.
class AccessLog {
 public:
  void add(const Access& access, const Accessor& accessor,
           const std::shared_ptr<Knowledge>& knowledge, Shadow& shadow) {
    Entry& entry = entries_.emplace_back(Entry{Touch(access), accessor, &shadow});
    entry.touch.offset = nullptr;
    if (!access.is_contiguous()) {
      entry.offsets = offsets_.size();
      offsets_.push_back(access.offset);
    }
    if (knowledge && (kept_.empty() || kept_.back() != knowledge)) kept_.push_back(knowledge);

    std::uint64_t buckets = 0;
    access.for_each_run([&](Range run) {
      const std::uint64_t first = access.region->address + run.first;
      buckets |= std::uint64_t{1} << Shard::bucket_of(first) |
                 std::uint64_t{1} << Shard::bucket_of(first + run.count - 1);
    });
    buckets_.push_back(buckets);
    access.warp.block.journal->observers_bytes +=
        sizeof entry + (access.is_contiguous() ? 0 : sizeof access.offset);
  }

  void check(Shard shard, const StoreBuffer& stores, const Roles& roles, Findings& findings) const {
    for (std::size_t i = 0; i < buckets_.size(); ++i) {
      if ((buckets_[i] & shard.buckets) == 0) continue;
      const Entry& entry = entries_[i];
      Touch touch = entry.touch;
      if (entry.offsets != contiguous) touch.offset = offsets_[entry.offsets].data();
      History{*entry.shadow, roles, findings, shard, &stores}.check(touch, entry.accessor);
    }
  }

  void clear() {
    entries_.clear();
    buckets_.clear();
    offsets_.clear();
    kept_.clear();
  }

 private:
  static constexpr std::uint32_t contiguous = UINT32_MAX;

  struct Entry {
    Touch touch;
    Accessor accessor;
    Shadow* shadow;
    std::uint32_t offsets = contiguous;
  };

  std::vector<Entry> entries_;
  std::vector<std::uint64_t> buckets_;  // that each one touches
  std::vector<Lanes<std::int32_t>> offsets_;
  std::vector<std::shared_ptr<Knowledge>> kept_;
};

}  // namespace emulator::races
