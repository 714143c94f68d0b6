#include "record/record_file.hpp"

#include <unordered_map>

#include "record/record_tables.hpp"

namespace emulator::record {
namespace {

// 14 MB, which base 64 makes 18.7 even if they do not compress at all.
constexpr std::size_t max_words = 3'500'000;

struct HashOfRow {
  std::size_t operator()(const Row& row) const {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(row.data()), sizeof row});
  }
};

class Encoder {
 public:
  explicit Encoder(const BlockRecord& record) : tables(*record.names) {
    for (const BlockRecord::Chunk& chunk : record.chunks()) {
      chunk.steps.for_each([&](const Step& step) { add_step(step, {}); });
      if (!chunk.gap) continue;
      std::uint64_t count = std::min<std::uint64_t>(chunk.gap->count(), UINT32_MAX);
      for (const Step& step : chunk.gap->summary()) add_step(step, std::exchange(count, 0));
    }
  }

  [[nodiscard]] std::size_t size() const {
    return 1 + patterns_.size() * warp_size + words_.size();
  }

  [[nodiscard]] std::vector<std::uint32_t> all_words() const {
    std::vector<std::uint32_t> all(size() - words_.size());
    all[0] = patterns_.size();
    for (const auto& [pattern, number] : patterns_)
      std::ranges::copy(pattern, &all[1 + number * warp_size]);
    all.insert(all.end(), words_.begin(), words_.end());
    return all;
  }

  RecordTables tables;

 private:
  template <class... Words>
  void put(Words... words) {
    (words_.push_back(static_cast<std::uint32_t>(words)), ...);
  }

  void add_step(const Step& step, std::optional<std::uint64_t> left_out) {
    const std::array warps{step.waiting_warps, step.ended_warps, step.barriers_passed};
    const bool has_moved = warps != std::exchange(last_warps_, warps);
    const unsigned flags = (step.is_barrier ? 1 : 0) | (has_moved ? 2 : 0) | (left_out ? 4 : 0);
    const auto changes =
        std::span(step.changes).first(std::min<std::size_t>(step.changes.size(), UINT16_MAX));
    put(tables.place(step) << 8 | flags << 5 | step.warp, step.lanes,
        changes.size() << 16 | step.touches.size());
    if (has_moved) put(warps[0], warps[1], warps[2]);
    if (left_out) put(*left_out);
    for (const Change& change : changes) {
      put(tables.variable(*change.path, *change.variable), change.offset);
      add_values(change.values, change.values.bytes);
    }
    for (const Touch& touch : step.touches) {
      put(tables.array(*touch.array) << 8 | touch.bytes << 3 | static_cast<unsigned>(touch.kind),
          touch.start, touch.start >> 32);
      add_values(touch.values, has_known_values(touch) ? 0 : touch.values.bytes);
      add_row(touch.offsets, touch.values.lanes);
    }
  }

  void add_values(const Values& values, unsigned bytes) {
    put(values.lanes, bytes | (values.unset != 0 ? 1 << 8 : 0));
    if (values.unset != 0) put(values.unset);
    for (unsigned i = 0; 4 * i < bytes; ++i) add_row(values.rows[i], values.lanes);
  }

  void add_row(const Row& row, Mask lanes) {
    const std::uint32_t base = row[first_lane(lanes) % warp_size];
    Row pattern{};
    for (const unsigned lane : EachLane{lanes}) pattern[lane] = row[lane] - base;
    put(base, patterns_.try_emplace(pattern, patterns_.size()).first->second);
  }

  std::vector<std::uint32_t> words_;
  std::unordered_map<Row, std::uint32_t, HashOfRow> patterns_;
  std::array<std::uint32_t, 3> last_warps_{};
};

}  // namespace

std::vector<std::uint32_t> encode_record(BlockRecord& record, Json& head) {
  std::optional<Encoder> encoder(std::in_place, record);
  for (bool can_shrink = true; can_shrink && encoder->size() > max_words; encoder.emplace(record)) {
    const std::uint64_t bytes = record.bytes() * max_words / encoder->size() * 49 / 50;
    while (can_shrink && record.bytes() > bytes) can_shrink = record.leave_some_out();
  }
  const Launch& launch = record.names->launch;
  head.update({{"operation", record.names->operation},
               {"block", record.rank},
               {"gridDim", {launch.grid.x, launch.grid.y, launch.grid.z}},
               {"blockDim", {launch.block.x, launch.block.y, launch.block.z}},
               {"hasEnded", record.has_ended},
               {"maxSteps", record.max_steps}});
  head.update(encoder->tables.json);
  return encoder->all_words();
}

}  // namespace emulator::record
