#include "record/packed_steps.hpp"

#include <cstring>

namespace emulator::record {
namespace {

struct Packer {
  template <class T>
  void plain(const T& value) {
    std::memcpy(at, &value, sizeof(T));
    at += sizeof(T);
  }
  template <class T>
  void length(const std::vector<T>& items) {
    plain(static_cast<std::uint32_t>(items.size()));
  }
  void row(const Row& values, Mask lanes) {
    const unsigned leader = first_lane(lanes) % warp_size;
    const std::uint32_t stride = values[(leader + 1) % warp_size] - values[leader];
    const std::uint32_t first = values[leader] - leader * stride;
    const bool is_even = (lanes & lanes_where([&](unsigned lane) {
                            return values[lane] != first + lane * stride;
                          })) == 0;
    plain(is_even);
    is_even ? plain(std::array{first, stride}) : plain(values);
  }

  std::byte* at;
};

struct Unpacker {
  template <class T>
  void plain(T& value) {
    std::memcpy(&value, at, sizeof(T));
    at += sizeof(T);
  }
  template <class T>
  void length(std::vector<T>& items) {
    std::uint32_t count = 0;
    plain(count);
    items.resize(count);
  }
  void row(Row& values, Mask /*lanes*/) {
    bool is_even = false;
    plain(is_even);
    if (!is_even) return plain(values);
    std::array<std::uint32_t, 2> line{};
    plain(line);
    for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = line[0] + lane * line[1];
  }

  const std::byte* at;
};

// Gives each part of a step to a Packer or an Unpacker, so that the two cannot disagree.
template <class Coder, class AnyStep>
void code(Coder& coder, AnyStep& step) {
  const auto plain = [&](auto&... parts) { (coder.plain(parts), ...); };
  const auto code_values = [&](auto& values, bool has_rows) {
    plain(values.bytes, values.lanes, values.unset);
    for (unsigned i = 0; has_rows && i < values.row_count(); ++i)
      coder.row(values.rows[i], values.lanes);
  };
  plain(
      static_cast<std::conditional_t<std::is_const_v<AnyStep>, const StepHead&, StepHead&>>(step));
  coder.length(step.changes);
  for (auto& change : step.changes) {
    plain(change.path, change.variable, change.offset);
    code_values(change.values, true);
  }
  coder.length(step.touches);
  for (auto& touch : step.touches) {
    plain(touch.array, touch.kind, touch.bytes, touch.start);
    code_values(touch.values, !has_known_values(touch));
    coder.row(touch.offsets, touch.values.lanes);
  }
}

}  // namespace

void PackedSteps::add(const Step& step) {
  thread_local std::vector<std::byte> room;
  const std::size_t most =
      2 * (sizeof step + (step.changes.size() + step.touches.size()) * sizeof(Touch));
  room.resize(std::max(room.size(), most));
  Packer packer{room.data()};
  code(packer, step);
  bytes_.insert(bytes_.end(), room.data(), packer.at);
  ++count_;
}

void PackedSteps::for_each(const std::function<void(const Step&)>& visit) const {
  Unpacker unpacker{bytes_.data()};
  Step step;
  for (std::uint64_t i = 0; i < count_; ++i) {
    code(unpacker, step);
    visit(step);
  }
}

}  // namespace emulator::record
