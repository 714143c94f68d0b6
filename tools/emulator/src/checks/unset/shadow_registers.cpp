#include "checks/unset/shadow_registers.hpp"

#include <algorithm>

namespace emulator::unset {
namespace {

using std::uint64_t;

struct FrameShadows {
  std::vector<std::unique_ptr<Shadow>> by_place;
};

struct WarpState {
  unsigned unset_registers = 0;
};

void clear_frame(const Frame& frame) {
  frame.attachments.erase<FrameShadows>();
  for (const auto& callee : frame.callees) clear_frame(*callee);
}

enum class Rule : std::uint8_t {
  moves_bits,  // so the instruction itself can be run on the shadows
  bitwise_and,
  bitwise_or,
  bitwise,
  select,
  mixes_bits
};

struct Behaviour {
  Rule rule;
  std::size_t data_inputs = SIZE_MAX;  // the rest say which bits go where
};

Behaviour behaviour_of(const Instruction& instruction) {
  // clang-format off
  switch (instruction.opcode) {
    using enum Opcode;
    case mov: return {instruction.out[0].width == 0 ? Rule::bitwise : Rule::moves_bits};
    case brev: return {Rule::moves_bits};
    case shl: case shr: case bfe: return {Rule::moves_bits, 1};
    case prmt: case shf: case bfi: return {Rule::moves_bits, 2};
    case and_: return {Rule::bitwise_and};
    case or_: return {Rule::bitwise_or};
    case xor_: case not_: return {Rule::bitwise};
    case selp: return {Rule::select};
    default: break;
  }
  // clang-format on
  const bool only_resizes = instruction.opcode == Opcode::cvt && !instruction.saturates &&
                            !ptx::is_float(instruction.type) &&
                            !ptx::is_float(instruction.source_type);
  return {only_resizes ? Rule::moves_bits : Rule::mixes_bits};
}

uint64_t all_bits(const Operand& operand) {
  return operand.width == 0 ? 1 : operand.width == 4 ? UINT32_MAX : UINT64_MAX;
}

class Propagation {
 public:
  Propagation(Warp& warp, const Instruction& instruction, Mask lanes)
      : warp_(warp), instruction_(instruction), lanes_(lanes) {
    for (const Operand& input : instruction.in) {
      const Shadow* shadow = shadow_of(*warp.frame, input);
      if (shadow == nullptr || (shadow->lanes & lanes) == 0) continue;
      result_.lanes |= shadow->lanes & lanes;
      result_.results |= shadow->results & lanes;
      result_.source = shadow->source;
    }
  }

  void run() {
    if (result_.lanes == 0) return set_outputs(nullptr);
    if (instruction_.matrix != nullptr) return follow_matrix();
    const Behaviour behaviour = behaviour_of(instruction_);
    const auto controls =
        std::span(instruction_.in).subspan(std::min(behaviour.data_inputs, instruction_.in.size()));
    const bool control_is_unset = std::ranges::any_of(controls, [&](const Operand& control) {
      const Shadow* shadow = shadow_of(*warp_.frame, control);
      return shadow != nullptr && (shadow->lanes & lanes_) != 0;
    });
    if (behaviour.rule == Rule::mixes_bits || control_is_unset) {
      result_ = wholly_unset(result_.lanes, result_.source);
    } else if (behaviour.rule == Rule::moves_bits) {
      return run_on_shadows(instruction_.in.size() - controls.size());
    } else {
      for (const unsigned lane : EachLane{result_.lanes})
        result_.bits[lane] = bits_of_lane(behaviour.rule, lane);
    }
    set_outputs(&result_);
  }

 private:
  void set_outputs(const Shadow* shadow) const {
    for (const Operand& output : instruction_.out)
      set_shadow(warp_, *warp_.frame, output, shadow, lanes_);
  }

  [[nodiscard]] uint64_t unset_bits(std::size_t input, unsigned lane) const {
    const Shadow* shadow =
        input < instruction_.in.size() ? shadow_of(*warp_.frame, instruction_.in[input]) : nullptr;
    return shadow != nullptr && has_lane(shadow->lanes, lane) ? shadow->bits[lane] : 0;
  }

  [[nodiscard]] uint64_t value(std::size_t input, unsigned lane) const {
    const Operand& operand = instruction_.in[input];
    return operand.width == 0 ? warp_.predicate(operand) >> lane & 1 : warp_.value(operand, lane);
  }

  // A bit that is known to be 0 decides an `and`, and one that is known to be 1 an `or`.
  uint64_t bits_of_lane(Rule rule, unsigned lane) {
    const uint64_t a = unset_bits(0, lane);
    const uint64_t b = unset_bits(1, lane);
    if (rule == Rule::bitwise_and) return (a & b) | (a & value(1, lane)) | (b & value(0, lane));
    if (rule == Rule::bitwise_or) return (a & b) | (a & ~value(1, lane)) | (b & ~value(0, lane));
    if (rule == Rule::bitwise) return a | b;
    if (unset_bits(2, lane) == 0) return value(2, lane) != 0 ? a : b;
    result_.results |= lane_bit(lane);
    return UINT64_MAX;
  }

  void follow_matrix() {
    std::vector<MatrixFlow::Bits> inputs(instruction_.in.size()), outputs(instruction_.out.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      for (unsigned lane = 0; lane < warp_size; ++lane) inputs[i][lane] = unset_bits(i, lane);
    }
    instruction_.matrix->spread(inputs, outputs);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const Shadow shadow{all_lanes, all_lanes, outputs[i], result_.source};
      set_shadow(warp_, *warp_.frame, instruction_.out[i], &shadow, all_lanes);
    }
  }

  // Runs the instruction with shadows for its data, and takes its outputs for their shadows.
  void run_on_shadows(std::size_t data_inputs) {
    Instruction copy = instruction_;
    if (copy.synthetic) copy.immediate = 0;  // an offset that it would add
    std::vector<Code::Constant> inputs(data_inputs);
    for (std::size_t i = 0; i < data_inputs; ++i) {
      auto* lanes = reinterpret_cast<std::byte*>(inputs[i].lanes.data());
      for (const unsigned lane : EachLane{result_.lanes}) {
        const uint64_t bits = unset_bits(i, lane);
        std::memcpy(lanes + lane * copy.in[i].width, &bits, copy.in[i].width);
      }
      copy.in[i].constant = lanes;
    }
    std::vector<Code::Constant> saved(copy.out.size());
    const auto bytes_of = [&](std::size_t i) { return warp_.lanes_of<std::byte>(copy.out[i]); };
    for (std::size_t i = 0; i < saved.size(); ++i)
      std::memcpy(&saved[i], bytes_of(i), copy.out[i].width * warp_size);
    copy.execute(warp_, copy, result_.lanes);
    for (std::size_t i = 0; i < saved.size(); ++i) {
      for (const unsigned lane : EachLane{result_.lanes})
        result_.bits[lane] = warp_.value(copy.out[i], lane);
      set_shadow(warp_, *warp_.frame, copy.out[i], &result_, lanes_);
      std::memcpy(bytes_of(i), &saved[i], copy.out[i].width * warp_size);
    }
  }

  Warp& warp_;
  const Instruction& instruction_;
  Mask lanes_;
  Shadow result_;
};

}  // namespace

const Shadow* shadow_of(const Frame& frame, const Operand& operand) {
  const FrameShadows* shadows =
      operand.constant == nullptr ? frame.attachments.find<FrameShadows>() : nullptr;
  const Shadow* shadow = shadows != nullptr ? shadows->by_place[operand.place].get() : nullptr;
  return shadow != nullptr && shadow->lanes != 0 ? shadow : nullptr;
}

void set_shadow(Warp& warp, const Frame& frame, const Operand& target, const Shadow* shadow,
                Mask lanes) {
  const bool was_unset = shadow_of(frame, target) != nullptr;
  if (shadow == nullptr && !was_unset) return;
  auto& by_place = frame.attachments.get<FrameShadows>().by_place;
  by_place.resize(frame.code.place_count);
  if (!by_place[target.place]) by_place[target.place] = std::make_unique<Shadow>();
  Shadow& held = *by_place[target.place];

  held.lanes &= ~lanes;
  for (const unsigned lane : EachLane{shadow != nullptr ? shadow->lanes & lanes : 0}) {
    held.bits[lane] = shadow->bits[lane] & all_bits(target);
    if (held.bits[lane] == 0) continue;
    held.lanes |= lane_bit(lane);
    held.source = shadow->source;
  }
  held.results =
      held.lanes & ((held.results & ~lanes) | (shadow != nullptr ? shadow->results & lanes : 0));

  unsigned& count = warp.attachments.get<WarpState>().unset_registers;
  if (!was_unset && held.lanes != 0 && count++ == 0) ++warp.watchers;
  if (was_unset && held.lanes == 0 && --count == 0) --warp.watchers;
}

void clear_shadows(Warp& warp) {
  WarpState* state = warp.attachments.find<WarpState>();
  if (state == nullptr || state->unset_registers == 0) return;
  state->unset_registers = 0;
  --warp.watchers;
  clear_frame(*warp.kernel_frame);
}

void propagate(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto is_unset = [&](const Operand& operand) {
    return shadow_of(*warp.frame, operand) != nullptr;
  };
  if (std::ranges::any_of(instruction.in, is_unset) ||
      std::ranges::any_of(instruction.out, is_unset)) {
    Propagation(warp, instruction, lanes).run();
  }
}

Shadow wholly_unset(Mask lanes, const Source* source) {
  Shadow shadow{.lanes = lanes, .results = lanes, .source = source};
  shadow.bits.fill(UINT64_MAX);
  return shadow;
}

}  // namespace emulator::unset
