#include "record/block_record.hpp"

#include <algorithm>
#include <cmath>

#include "record/scalars.hpp"

namespace emulator::record {
namespace {

constexpr std::uint64_t chunks_in_record = 100;
constexpr std::uint64_t bytes_per_step = 600;  // on average, beyond which fewer steps are kept
// A chunk is smaller than its part of that, so that those which matter always fit on a page.
constexpr std::uint64_t chunk_bytes_per_step = 150;

// The shares of the chunks that may matter for being early, for being a first, and for a race.
constexpr double share_of_start = 0.35, share_of_firsts = 0.55, share_of_races = 0.7;

// It looks only at values of one floating-point type, or arrays of them.
bool has_nan(const Values& values, const DataType& type) {
  const DataType& element = innermost_element(type);
  const bool is_bfloat = element.kind == DataType::Kind::bfloat;
  if (element.kind != DataType::Kind::floating && !is_bfloat) return false;
  // A word's size, once its sign is shifted out, is compared with that of infinity.
  const std::uint32_t infinity = element.bytes == 8                ? 0xffe0'0000
                                 : element.bytes == 4 || is_bfloat ? 0xff00'0000
                                                                   : 0xf800'0000;
  const unsigned shift = values.bytes == 2 ? 17 : 1;
  const unsigned words = element.bytes == 8 ? 2 : 1;
  Mask lanes = 0;
  for (unsigned row = words - 1; row < values.row_count(); row += words)
    lanes |= lanes_where([&](unsigned lane) {
      return values.rows[row][lane] << shift > (infinity | (element.bytes == 2 ? 0x1ffff : 0));
    });
  return (lanes & values.lanes & ~values.unset) != 0;
}

bool touches_address(const Step& step, std::uint64_t address) {
  return std::ranges::any_of(step.touches, [&](const Touch& touch) {
    return (touch.values.lanes & lanes_where([&](unsigned lane) {
              return address - touch.array->address - touch.offset_of(lane) < touch.bytes;
            })) != 0;
  });
}

}  // namespace

void BlockRecord::add(const Step& step) {
  const std::uint64_t chunk_steps = std::max<std::uint64_t>(max_steps / chunks_in_record, 1);
  if (chunks_.empty() || chunks_.back().steps.count() == chunk_steps ||
      chunks_.back().steps.bytes() > chunk_steps * chunk_bytes_per_step) {
    mark(chunks_.emplace_back(Chunk{.first_step = steps_seen_}), share_of_start);
  }
  Chunk& chunk = chunks_.back();
  if (is_first_of_its_kind(step)) mark(chunk, share_of_firsts);
  const std::uint64_t bytes_before = chunk.steps.bytes();
  chunk.steps.add(step);
  ++steps_seen_;
  ++kept_.steps;
  kept_.bytes += chunk.steps.bytes() - bytes_before;
  while ((kept_.steps > max_steps || kept_.bytes > max_steps * bytes_per_step) &&
         leave_some_out()) {
  }
}

bool BlockRecord::is_first_of_its_kind(const Step& step) {
  bool is_first = lines_seen_.insert(step.line).second;
  const auto look_at = [&](const Values& values, const DataType& type) {
    if (!has_seen_nan_ && has_nan(values, type)) is_first = has_seen_nan_ = true;
  };
  for (const Change& change : step.changes) look_at(change.values, *change.variable->type);
  for (const Touch& touch : step.touches) {
    look_at(touch.values, *touch.array->element);
    if (!has_seen_unset_ && touch.values.unset != 0) is_first = has_seen_unset_ = true;
  }
  return is_first;
}

void BlockRecord::mark(Chunk& chunk, double share) {
  if (chunk.matters || static_cast<double>(chunks_that_matter_) >= share * chunks_in_record) return;
  chunk.matters = true;
  ++chunks_that_matter_;
}

void BlockRecord::keep_touches_of(std::uint64_t address) {
  if (!addresses_kept_.insert(address).second) return;
  for (Chunk& chunk : chunks_) {
    if (chunk.matters || chunk.first_step + chunk.steps.count() <= steps_before_round_) continue;
    chunk.steps.for_each([&](const Step& step) {
      if (!chunk.matters && touches_address(step, address)) mark(chunk, share_of_races);
    });
  }
}

bool BlockRecord::leave_some_out() {
  const auto last = std::prev(chunks_.end());
  const auto chunk = std::find_if(chunks_.begin(), last,
                                  [](const Chunk& each) { return !each.matters && !each.gap; });
  if (chunk == last) return false;
  const PackedSteps steps = std::exchange(chunk->steps, {});
  kept_.steps -= steps.count();
  kept_.bytes -= steps.bytes();
  const bool joins_gap = chunk != chunks_.begin() && std::prev(chunk)->gap;
  std::optional<Gap>& held = joins_gap ? std::prev(chunk)->gap : chunk->gap;
  Gap& gap = held ? *held : held.emplace();
  steps.for_each([&](const Step& step) { gap.add(step); });
  if (joins_gap) chunks_.erase(chunk);
  return true;
}

}  // namespace emulator::record
