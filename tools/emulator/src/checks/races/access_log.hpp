#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "checks/races/history.hpp"
#include "checks/races/shape_pool.hpp"

namespace emulator::races {

// On a journal: its blocks' accesses to global memory, which are checked when it is committed. That
// is in the order of the blocks, so the same races are found on any number of cores.
class AccessLog {
 public:
  void add(const Access& access, const Accessor& accessor,
           const std::shared_ptr<Knowledge>& knowledge, Shadow& shadow) {
    const std::size_t earlier_shapes = shapes_.bytes();
    entries_.push_back({access.region, &shadow, access.start, shapes_.index_of(*access.shape),
                        access.changed, access.first_stores, accessor});
    if (knowledge && (kept_.empty() || kept_.back() != knowledge)) kept_.push_back(knowledge);

    const std::uint64_t start = access.region->address + access.start;
    const auto bucket_at = [&](std::int32_t offset) {
      return std::uint64_t{1} << Shard::bucket_of(start + offset);
    };
    std::uint64_t buckets = bucket_at(access.shape->lowest) | bucket_at(access.shape->highest);
    if (std::cmp_greater(access.shape->highest - access.shape->lowest, Shard::page_bytes)) {
      for (const std::int32_t offset : access.shape->offset) buckets |= bucket_at(offset);
    }
    buckets_.push_back(buckets);
    access.warp.block.journal->observers_bytes += sizeof(Entry) + shapes_.bytes() - earlier_shapes;
  }

  void check(Shard shard, const StoreBuffer& stores, const Roles& roles, Findings& findings) const {
    for (std::size_t i = 0; i < buckets_.size(); ++i) {
      if ((buckets_[i] & shard.buckets) == 0) continue;
      const Entry& entry = entries_[i];
      Touch touch(*entry.region, shapes_[entry.shape], entry.start, entry.changed);
      touch.first_stores = entry.first_stores;
      History{*entry.shadow, roles, findings, shard, &stores}.check(touch, entry.accessor);
    }
  }

  void clear() {
    entries_.clear();
    buckets_.clear();
    shapes_.trim();
    kept_.clear();
  }

 private:
  struct Entry {
    const Region* region;
    Shadow* shadow;
    std::uint64_t start;
    std::uint32_t shape;
    Mask changed, first_stores;
    Accessor accessor;
  };

  std::vector<Entry> entries_;
  std::vector<std::uint64_t> buckets_;  // that each one touches
  ShapePool shapes_;
  std::vector<std::shared_ptr<Knowledge>> kept_;
};

}  // namespace emulator::races
