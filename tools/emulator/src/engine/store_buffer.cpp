#include "engine/store_buffer.hpp"

#include <algorithm>

namespace emulator {
namespace {

// Puts the new bytes in memory, and leaves in their place how they differ from the old.
[[gnu::always_inline]] inline void exchange(std::byte* __restrict memory,
                                            std::byte* __restrict buffered, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::byte old = memory[i];
    memory[i] = buffered[i];
    buffered[i] ^= old;
  }
}

}  // namespace

StoreBuffer::Line& StoreBuffer::open(Region& region, std::uint64_t number, bool writes_all) {
  if (2 * lines_.size() >= table_.size()) grow_table();
  std::uint32_t& entry = table_[slot_of(number)];
  if (entry != 0) return lines_[entry - 1];

  if (!holds_part_of(region)) regions_.push_back(&region);
  const std::size_t index = lines_.size();
  if (index / Chunk::lines == chunks_.size())
    chunks_.push_back(std::make_unique_for_overwrite<Chunk>());
  std::byte* data = &chunks_[index / Chunk::lines]->data[index % Chunk::lines * line_bytes];
  const std::uint64_t address = number * line_bytes;
  if (!writes_all && region.holds(address, line_bytes)) {
    std::memcpy(data, region.data + region.index_of(address), line_bytes);
  } else if (!writes_all) {
    const std::uint64_t first = std::max(address, region.address);
    const std::uint64_t end = std::min(address + line_bytes, region.address + region.size);
    std::memcpy(data + (first - address), region.data + region.index_of(first), end - first);
  }
  entry = index + 1;
  buckets_.push_back(Shard::bucket_of(address));
  return lines_.emplace_back(Line{address, &region, {}, data});
}

void StoreBuffer::grow_table() {
  table_.assign(std::max<std::size_t>(4 * table_.size(), 256), 0);
  for (std::uint32_t i = 0; i < lines_.size(); ++i)
    table_[slot_of(lines_[i].address / line_bytes)] = i + 1;
}

bool StoreBuffer::has_written(Range addresses) const {
  bool has_all = true;
  for_each_piece<line_bytes>(addresses, [&](std::uint64_t number, Range part) {
    const Line* line = find(number);
    has_all = has_all && line != nullptr && all_bits_are_set(line->written.data(), part);
  });
  return has_all;
}

void StoreBuffer::commit(Shard shard) {
  for_each_line(shard, [](const Line& line) {
    std::byte* const memory =
        line.region->data + static_cast<std::ptrdiff_t>(line.region->index_of(line.address));
    if ((line.written[0] & line.written[1]) == UINT64_MAX)
      return exchange(memory, line.data, line_bytes);
    for (std::size_t word = 0; word < line.written.size(); ++word) {
      if (line.written[word] == UINT64_MAX) {
        exchange(memory + 64 * word, line.data + 64 * word, 64);
        continue;
      }
      for_each_run_of_bits(line.written[word], 64 * word, [&](Range run) {
        if (run.count == 4) return exchange(memory + run.first, line.data + run.first, 4);
        exchange(memory + run.first, line.data + run.first, run.count);
      });
    }
  });
}

bool StoreBuffer::commit_changed(Range addresses) const {
  const std::byte* first = find(addresses.first / line_bytes)->data + addresses.first % line_bytes;
  return std::any_of(first, first + addresses.count,
                     [](std::byte bits) { return bits != std::byte{}; });
}

void StoreBuffer::clear() {
  if (lines_.empty()) return;
  for (Region* region : regions_) ++region->version;
  std::ranges::fill(table_, 0);
  lines_.clear();
  buckets_.clear();
  regions_.clear();
}

}  // namespace emulator
