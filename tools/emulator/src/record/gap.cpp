#include "record/gap.hpp"

#include <algorithm>
#include <cstring>

#include "record/stepper.hpp"

namespace emulator::record {
namespace {

std::size_t in_words(std::size_t bytes) { return (bytes + 3) / 4 * 4; }

std::size_t stride_of(const SourceVariable& variable) {
  return in_words(std::min(variable.type->bytes, max_variable_bytes));
}

}  // namespace

void Gap::Image::write(std::size_t first, const Values& values, unsigned lane) {
  if (first + values.bytes > size()) {
    bytes_.resize(in_words(first + values.bytes));
    states_.resize(size());
  }
  const State state = has_lane(values.unset, lane) ? State::unset : State::set;
  if (values.bytes == 4) {  // as most are, which is quicker with a size that the compiler knows
    std::memcpy(&bytes_[first], &values.rows[0][lane], 4);
    std::fill_n(&states_[first], 4, state);
    return;
  }
  std::memcpy(&bytes_[first], values.of_lane(lane).data(), values.bytes);
  std::fill_n(&states_[first], values.bytes, state);
}

unsigned Gap::Image::unit() const {
  for (std::size_t i = 0; i < size(); ++i) {
    if (states_[i] != states_[i / 4 * 4]) return 1;
  }
  return 4;
}

Values Gap::Image::read(std::size_t first, std::size_t stride, unsigned bytes) const {
  Values values{.bytes = bytes, .rows = {}};
  for (unsigned lane = 0; lane < warp_size; ++lane, first += stride) {
    if (first >= size() || states_[first] == State::untouched) continue;
    values.lanes |= lane_bit(lane);
    if (states_[first] == State::unset) values.unset |= lane_bit(lane);
    std::memcpy(&values.rows[0][lane], &bytes_[first], bytes);
  }
  return values;
}

void Gap::add(const Step& step) {
  WarpPart& warp = warps_[step.warp];
  warp.time = count_++;
  warp.last = step;
  for (const Change& change : step.changes) {
    auto found = std::ranges::find_if(warp.variables, [&](const VariableImage& each) {
      return each.variable == change.variable && each.path == change.path;
    });
    if (found == warp.variables.end())
      found = warp.variables.insert(found, {change.path, change.variable});
    const std::size_t stride = stride_of(*change.variable);
    for (const unsigned lane : EachLane{change.values.lanes})
      found->image.write(lane * stride + change.offset, change.values, lane);
  }
  for (const Touch& touch : step.touches) {
    if (!touch.changes_shared_memory()) continue;
    auto& [array, image] = shared_[touch.array->address];
    array = touch.array;
    for (const unsigned lane : EachLane{touch.values.lanes})
      image.write(touch.offset_of(lane), touch.values, lane);
  }
}

std::vector<Step> Gap::summary() const {
  std::map<std::uint64_t, const WarpPart*> by_time;
  for (const auto& [index, warp] : warps_) by_time[warp.time] = &warp;
  std::vector<Step> steps;
  for (const auto& [time, warp] : by_time) {
    Step& step = steps.emplace_back(Step{warp->last});
    for (const auto& [path, variable, image] : warp->variables) {
      const unsigned unit = image.unit();
      for (std::uint32_t offset = 0; offset < stride_of(*variable); offset += unit) {
        const Values values = image.read(offset, stride_of(*variable), unit);
        if (values.lanes != 0) step.changes.push_back({path, variable, offset, values});
      }
    }
  }
  for (const auto& [address, written] : shared_) {
    const auto& [array, image] = written;
    const unsigned unit = image.unit();
    Touch touch{array, Touch::Kind::contents, unit, 0};
    for (unsigned lane = 0; lane < warp_size; ++lane) touch.offsets[lane] = lane * unit;
    for (; std::cmp_less(touch.start, image.size());
         touch.start += std::int64_t{warp_size} * unit) {
      touch.values = image.read(touch.start, unit, unit);
      if (touch.values.lanes != 0) steps[0].touches.push_back(touch);
    }
  }
  return steps;
}

}  // namespace emulator::record
