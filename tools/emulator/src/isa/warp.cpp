// Shuffles, votes, matches, reductions, elections and __syncwarp. Each waits for the live lanes
// that its mask names. They may come from different branches, as long as they run the same
// operation with the same mask.
#include "engine/grid.hpp"
#include "isa/isa.hpp"
#include "isa/settings.hpp"

namespace emulator::isa {
namespace {

using std::uint32_t, std::uint64_t;

// `immediate` holds one of these modes. The mask is the last input.
enum class ShuffleMode : std::uint8_t { up, down, butterfly, index };
enum class VoteMode : std::uint8_t { all, any, uniform, ballot };
enum class MatchMode : std::uint8_t { all, any };
enum class ReduceMode : std::uint8_t {
  add,
  bit_and,
  bit_or,
  bit_xor,
  min,
  max,
  signed_min,
  signed_max
};

uint32_t reduce_pair(ReduceMode mode, uint32_t a, uint32_t b) {
  // clang-format off
  switch (mode) {
    case ReduceMode::add: return a + b;
    case ReduceMode::bit_and: return a & b;
    case ReduceMode::bit_or: return a | b;
    case ReduceMode::bit_xor: return a ^ b;
    case ReduceMode::min: return std::min(a, b);
    case ReduceMode::max: return std::max(a, b);
    case ReduceMode::signed_min: return std::min(static_cast<int>(a), static_cast<int>(b));
    default: return std::max(static_cast<int>(a), static_cast<int>(b));
  }
  // clang-format on
}

// Lanes that are ready to do one operation together.
class Group {
 public:
  Group(Warp& warp, Mask mask) : warp_(warp), mask_(mask) {}

  void add(const Path& path) {
    paths_[path_count_++] = path;
    lanes_ |= path.lanes;
  }
  [[nodiscard]] Mask lanes() const { return lanes_; }

  void execute() {
    Frame& current = *warp_.frame;
    const Opcode opcode = paths_[0].next->opcode;
    if (opcode == Opcode::shfl) shuffle();
    if (opcode == Opcode::vote) vote();
    if (opcode == Opcode::match) match();
    if (opcode == Opcode::redux) reduce();
    if (opcode == Opcode::elect) elect();
    warp_.enter(current);
    const std::span paths(paths_.data(), path_count_);
    warp_.block.observers.on_warp_operation(
        WarpOperation{warp_, opcode, mask_, lanes_, paths, source_.data()});
  }

 private:
  // Calls visit(instruction, lanes) for each path, with its frame as the warp's.
  template <class Visit>
  void for_each_path(Visit visit) {
    for (const Path& path : std::span(paths_.data(), path_count_)) {
      warp_.enter(*path.frame);
      visit(*path.next, path.lanes);
    }
  }

  void shuffle() {
    // What a lane that takes no part holds is undefined, but programs rely on a GPU's giving 0.
    Lanes<uint32_t> offered{};
    for_each_path([&](const Instruction& shuffle, Mask lanes) {
      copy_lanes(offered.data(), warp_.read<uint32_t>(shuffle.in[0]), lanes);
    });
    for_each_path([&](const Instruction& shuffle, Mask lanes) {
      const Mask in_range = find_sources(shuffle, lanes);
      Lanes<uint32_t> taken;
      for (unsigned lane = 0; lane < warp_size; ++lane) taken[lane] = offered[source_[lane]];
      warp_.write(shuffle.out[0], taken.data(), lanes);
      if (shuffle.out.size() > 1) warp_.set_predicate(shuffle.out[1], in_range, lanes);
    });
  }

  // A lane whose source would be outside its segment of the warp reads its own value.
  Mask find_sources(const Instruction& shuffle, Mask lanes) {
    const auto mode = static_cast<ShuffleMode>(shuffle.immediate);
    const auto* operand = warp_.read<int>(shuffle.in[1]);
    const auto* control = warp_.read<int>(shuffle.in[2]);
    Lanes<int> source;
    const Mask in_range = lanes_where([&](unsigned position) {
      const int lane = static_cast<int>(position);
      const int b = operand[lane] & 31;
      const int segment = control[lane] >> 8 & 31;
      const int bound = (lane & segment) | (control[lane] & 31 & ~segment);
      const int wanted = mode == ShuffleMode::up          ? lane - b
                         : mode == ShuffleMode::down      ? lane + b
                         : mode == ShuffleMode::butterfly ? lane ^ b
                                                          : (lane & segment) | (b & ~segment);
      const bool valid = mode == ShuffleMode::up ? wanted >= bound : wanted <= bound;
      source[lane] = valid ? wanted : lane;
      return valid;
    });
    for (unsigned lane = 0; lane < warp_size; ++lane)
      source_[lane] = (lanes & lane_bits[lane]) != 0 ? source[lane] : source_[lane];
    return in_range;
  }

  void vote() {
    Mask ayes = 0;
    for_each_path(
        [&](const Instruction& vote, Mask lanes) { ayes |= lanes & warp_.predicate(vote.in[0]); });
    for_each_path([&](const Instruction& vote, Mask lanes) {
      const auto mode = static_cast<VoteMode>(vote.immediate);
      if (mode == VoteMode::ballot) return give_to_all(vote.out[0], ayes, lanes);
      const bool holds = mode == VoteMode::any
                             ? ayes != 0
                             : ayes == lanes_ || (mode == VoteMode::uniform && ayes == 0);
      warp_.set_predicate(vote.out[0], holds ? all_lanes : 0, lanes);
    });
  }

  void match() {
    Lanes<uint64_t> values{};
    for_each_path([&](const Instruction& match, Mask lanes) {
      for (const unsigned lane : EachLane{lanes}) values[lane] = warp_.value(match.in[0], lane);
    });
    for_each_path([&](const Instruction& match, Mask lanes) {
      for (const unsigned lane : EachLane{lanes}) {
        Mask same =
            lanes_ & lanes_where([&](unsigned other) { return values[other] == values[lane]; });
        if (static_cast<MatchMode>(match.immediate) == MatchMode::all && same != lanes_) same = 0;
        warp_.set_value(match.out[0], lane, same);
        if (match.out.size() > 1)
          warp_.set_predicate(match.out[1], same != 0 ? all_lanes : 0, lane_bit(lane));
      }
    });
  }

  void reduce() {
    const auto mode = static_cast<ReduceMode>(paths_[0].next->immediate);
    std::optional<uint32_t> total;
    for_each_path([&](const Instruction& reduction, Mask lanes) {
      const auto* values = warp_.read<uint32_t>(reduction.in[0]);
      for (const unsigned lane : EachLane{lanes})
        total = total ? reduce_pair(mode, *total, values[lane]) : values[lane];
    });
    for_each_path([&](const Instruction& reduction, Mask lanes) {
      give_to_all(reduction.out[0], total.value_or(0), lanes);
    });
  }

  void elect() {
    const unsigned leader = first_lane(lanes_);
    for_each_path([&](const Instruction& election, Mask lanes) {
      give_to_all(election.out[0], leader, lanes);
      warp_.set_predicate(election.out[1], lane_bit(leader), lanes);
    });
  }

  void give_to_all(const Operand& result, uint32_t value, Mask lanes) const {
    Lanes<uint32_t> values;
    values.fill(value);
    warp_.write(result, values.data(), lanes);
  }

  Warp& warp_;
  Mask mask_;
  Mask lanes_ = 0;
  union {
    std::array<Path, warp_size> paths_;  // left unset, since there is seldom more than one
  };
  std::size_t path_count_ = 0;
  Lanes<std::uint8_t> source_{};
};

// Does the operation, if all the lanes of `mask` wait for it. Returns the lanes that gave that
// mask.
Mask try_group(Warp& warp, const Instruction& operation, Mask mask) {
  Group group(warp, mask);
  for (const Path& path : warp.waiting) {
    const Instruction& other = *path.next;
    if (other.opcode != operation.opcode || other.immediate != operation.immediate) continue;
    const Mask* masks = path.masks();
    const Mask lanes = path.lanes & lanes_where([&](unsigned lane) { return masks[lane] == mask; });
    if (lanes != 0) group.add({path.next, path.frame, lanes});
  }
  if (group.lanes() == 0 || group.lanes() != (mask & warp.live)) return group.lanes();
  group.execute();
  for (std::size_t i = warp.waiting.size(); i-- > 0;) {
    if (const Mask lanes = warp.waiting[i].lanes & group.lanes()) warp.resume(i, lanes);
  }
  return group.lanes();
}

// Nearly always the whole warp comes together, with a full mask.
bool try_whole_warp(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Mask* masks = warp.read<Mask>(instruction.in.back());
  if (lanes != all_lanes ||
      lanes_where([&](unsigned lane) { return masks[lane] != all_lanes; }) != 0)
    return false;
  Group group(warp, all_lanes);
  group.add(warp.waiting.front());
  group.execute();
  warp.resume(0, all_lanes);
  return true;
}

void meet(Warp& warp, const Instruction& instruction, Mask lanes) {
  if (lanes != 0 && try_whole_warp(warp, instruction, lanes)) return;
  Lanes<Mask> masks{};
  if (lanes == 0) {  // threads have ended, so look again at all the lanes that wait here
    for (const Path& path : warp.waiting) {
      if (path.next != &instruction) continue;
      copy_lanes(masks.data(), path.masks(), path.lanes);
      lanes |= path.lanes;
    }
  } else {
    copy_lanes(masks.data(), warp.read<Mask>(instruction.in.back()), all_lanes);
  }
  const Mask left_out =
      lanes & lanes_where([&](unsigned lane) { return (masks[lane] & lane_bits[lane]) == 0; });
  if (left_out != 0) {
    const unsigned lane = first_lane(left_out);
    warp.block.observers.on_lane_not_in_mask(warp, instruction, lane, masks[lane]);
    throw GridFailure{Fault::trap};
  }
  while (lanes != 0) lanes &= ~try_group(warp, instruction, masks[first_lane(lanes)]);
}

void active_mask(Warp& warp, const Instruction& instruction, Mask lanes) {
  for (const unsigned lane : EachLane{lanes}) warp.set_value(instruction.out[0], lane, lanes);
}

// The result may be a pair, such as %r1|%p1.
void take_result(Decoder& decoder, Type type) {
  const ptx::Operand& result = decoder.operand(0);
  if (result.kind != ptx::Operand::Kind::pair) return decoder.output(result, type);
  decoder.output(result.parts[0], type);
  decoder.output(result.parts[1], Type::pred);
}

Execute as_operation(Decoder& decoder, std::optional<unsigned> mode) {
  if (!mode || !decoder.take("sync")) throw UnsupportedForm{};
  decoder.input(decoder.operand_count() - 1, Type::b32);
  decoder.instruction.flow = Flow::wait;
  decoder.instruction.dependence = Dependence::others;
  decoder.instruction.immediate = *mode;
  return meet;
}

}  // namespace

Execute decode_warp(Decoder& decoder) {
  const std::string_view name = decoder.name();
  if (name == "bar" && decoder.take("warp")) return as_operation(decoder, 0);
  if (name == "shfl") {
    take_result(decoder, decoder.take_type());
    for (std::size_t i = 1; i <= 3; ++i) decoder.input(i, Type::b32);
    return as_operation(decoder, decoder.take_one_of({"up", "down", "bfly", "idx"}));
  }
  if (name == "vote") {
    decoder.output(0, decoder.take_type());
    decoder.input(1, Type::pred);
    return as_operation(decoder, decoder.take_one_of({"all", "any", "uni", "ballot"}));
  }
  if (name == "match") {
    take_result(decoder, Type::b32);
    decoder.input(1, decoder.take_type());
    return as_operation(decoder, decoder.take_one_of({"all", "any"}));
  }
  if (name == "redux") {
    const Type type = decoder.take_type();
    if (ptx::is_float(type)) return nullptr;
    decoder.output(0, type);
    decoder.input(1, type);
    const unsigned mode = require_one_of(decoder, {"add", "and", "or", "xor", "min", "max"});
    const bool compares_signs = ptx::is_signed(type) && mode != 0;
    return as_operation(decoder, compares_signs ? mode + 2 : mode);
  }
  if (name == "elect") {
    if (decoder.operand(0).kind != ptx::Operand::Kind::pair) return nullptr;
    take_result(decoder, Type::b32);
    return as_operation(decoder, 0);
  }
  if (name != "activemask") return nullptr;
  decoder.output(0, decoder.take_type());
  decoder.instruction.dependence = Dependence::others;
  return active_mask;
}

}  // namespace emulator::isa
