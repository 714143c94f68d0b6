#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "engine/region.hpp"
#include "engine/shard.hpp"

namespace emulator {

// Stores to global memory that other blocks cannot see yet. It keeps a copy of each line of 128
// bytes that has been stored to, and which of its bytes are new.
class StoreBuffer {
 public:
  static constexpr std::uint64_t line_bytes = 128;

  struct Line {
    std::uint64_t address;
    Region* region;
    std::array<std::uint64_t, 2> written;
    std::byte* data;
  };

  [[nodiscard]] bool holds_part_of(const Region& region) const {
    return std::ranges::find(regions_, &region) != regions_.end();
  }
  [[nodiscard]] const std::vector<Region*>& regions() const { return regions_; }
  [[nodiscard]] std::size_t bytes() const { return lines_.size() * (line_bytes + sizeof(Line)); }

  // `number` is the line's address divided by its size.
  [[nodiscard]] const Line* find(std::uint64_t number) const {
    const std::uint32_t entry = table_.empty() ? 0 : table_[slot_of(number)];
    return entry != 0 ? &lines_[entry - 1] : nullptr;
  }
  // The line holds memory's bytes, unless the caller is about to write them all. It is valid until
  // the next call.
  Line& open(Region& region, std::uint64_t number, bool writes_all);

  // Whether all these bytes have been stored to.
  [[nodiscard]] bool has_written(Range addresses) const;

  // Calls visit(line) for those in the shard.
  template <class Visit>
  void for_each_line(Shard shard, Visit visit) const {
    for (std::size_t i = 0; i < buckets_.size(); ++i) {
      if (shard.has_bucket(buckets_[i])) visit(lines_[i]);
    }
  }

  void commit(Shard shard);
  // After that: whether doing so changed any of these bytes, which are in one line.
  [[nodiscard]] bool commit_changed(Range addresses) const;

  void clear();

 private:
  struct alignas(64) Chunk {
    static constexpr std::size_t lines = 64;
    std::array<std::byte, lines * line_bytes> data;
  };

  // Where the line is in the table, or else where it would go.
  [[nodiscard]] std::size_t slot_of(std::uint64_t number) const {
    const std::size_t last = table_.size() - 1;
    std::size_t slot = number * 0x9e3779b97f4a7c15 >> 40 & last;
    while (table_[slot] != 0 && lines_[table_[slot] - 1].address != number * line_bytes)
      slot = (slot + 1) & last;
    return slot;
  }
  void grow_table();

  std::vector<Line> lines_;
  std::vector<std::uint8_t> buckets_;  // of each line
  std::vector<std::uint32_t> table_;   // indices into `lines_`, plus 1
  std::vector<std::unique_ptr<Chunk>> chunks_;
  std::vector<Region*> regions_;
};

}  // namespace emulator
