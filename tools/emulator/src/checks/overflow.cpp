#include "checks/overflow.hpp"

#include <cstring>
#include <map>
#include <set>

#include "engine/grid.hpp"
#include "engine/machine.hpp"

namespace emulator {
namespace {

using std::uint64_t;

// The values that one lane's registers had when they were written.
class Recollection {
 public:
  Recollection(Warp& warp, const Instruction& at, unsigned lane)
      : warp_(warp), code_(warp.frame->code), at_(code_.index_of(at)), lane_(lane) {}

  std::optional<uint64_t> value_of(const Operand& operand) {
    if (operand.width == 0) return {};
    if (!operand.is_register()) return warp_.value(operand, lane_);
    const Register& held = code_.registers[operand.number];
    const bool is_intact =
        !held.is_temporary || (held.writers[0] < at_ && at_ <= held.readers.back());
    if (is_intact) return warp_.value(operand, lane_);
    const auto [known, is_new] = known_.try_emplace(operand.number);
    const Instruction* writer = code_.only_writer(operand);
    if (is_new && writer != nullptr && writer->out.size() == 1) known->second = result_of(*writer);
    return known->second;
  }

 private:
  std::optional<uint64_t> result_of(const Instruction& writer) {
    std::vector<uint64_t> inputs;
    for (const Operand& input : writer.in) {
      const std::optional<uint64_t> value = value_of(input);
      if (!value) return {};
      inputs.push_back(*value);
    }
    if (writer.only_computes()) return computed(writer, inputs);
    return writer.is_plain(AccessKind::load) ? loaded(inputs[0] + writer.immediate, writer)
                                             : std::nullopt;
  }

  [[nodiscard]] uint64_t computed(Instruction copy, const std::vector<uint64_t>& inputs) const {
    std::vector<Code::Constant> constants(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      constants[i].lanes.fill(copy.in[i].width == 8 ? inputs[i] : inputs[i] * 0x1'0000'0001);
      copy.in[i].constant = reinterpret_cast<const std::byte*>(&constants[i]);
    }
    const uint64_t saved = warp_.value(copy.out[0], lane_);
    copy.execute(warp_, copy, lane_bit(lane_));
    const uint64_t result = warp_.value(copy.out[0], lane_);
    warp_.set_value(copy.out[0], lane_, saved);
    return result;
  }

  [[nodiscard]] std::optional<uint64_t> loaded(uint64_t address, const Instruction& load) const {
    const unsigned bytes = ptx::size_of(load.type);
    const Region* region = load.memory.space == Space::shared
                               ? warp_.block.shared_region(address)
                               : warp_.block.grid.machine.memory.find(address);
    if (region == nullptr || !region->holds(address, bytes)) return {};
    uint64_t value = 0;
    std::memcpy(&value, region->data + region->index_of(address), bytes);
    return value;
  }

  Warp& warp_;
  const Code& code_;
  std::uint32_t at_;
  unsigned lane_;
  std::map<std::uint32_t, std::optional<uint64_t>> known_;
};

// What a step on 32-bit integers would give with no limit.
std::optional<std::int64_t> true_result(const Instruction& step, Recollection& recollection) {
  using enum Opcode;
  if (!step.is_one_of({add, mul, mad, shl}) || step.out[0].width != 4 || ptx::is_float(step.type))
    return {};
  std::vector<std::int64_t> inputs;
  for (const Operand& input : step.in) {
    const std::optional<uint64_t> value = recollection.value_of(input);
    if (!value) return {};
    inputs.push_back(static_cast<std::int32_t>(*value));
  }
  if (step.opcode == add) return inputs[0] + inputs[1];
  if (step.opcode == shl) return inputs[0] * (std::int64_t{1} << (inputs[1] & 31));
  return inputs[0] * inputs[1] + (step.opcode == mad ? inputs[2] : 0);
}

// A hash overflows on purpose, and is then cut down by a mask, a remainder or a shift.
bool passes_overflow_on(const Instruction& step) {
  using enum Opcode;
  return step.is_one_of({add, sub, mul, mad, shl, cvt, cvta, mov, div}) ||
         (step.is_one_of({shr, rem}) && ptx::is_signed(step.type));
}

}  // namespace

std::optional<Overflow> find_overflow(Warp& warp, const Instruction& access, unsigned lane) {
  if (!access.memory.has_address()) return {};
  const Code& code = warp.frame->code;
  Recollection recollection(warp, access, lane);
  std::optional<Overflow> earliest;
  std::set<std::uint32_t> seen;
  for (std::vector<Operand> pending{access.in[0]}; !pending.empty();) {
    const Operand next = pending.back();
    pending.pop_back();
    if (!next.is_register() || !seen.insert(next.number).second) continue;
    for (const std::uint32_t index : code.registers[next.number].writers) {
      const Instruction& step = code.instructions[index];
      if (!passes_overflow_on(step)) continue;
      pending.insert(pending.end(), step.in.begin(), step.in.end());
      const std::optional<std::int64_t> value = true_result(step, recollection);
      // The register shows whether this step, on these inputs, is what last wrote it.
      if (value && *value != static_cast<std::int32_t>(*value) &&
          recollection.value_of(next) == static_cast<std::uint32_t>(*value)) {
        earliest = {step.line, *value};
      }
    }
  }
  return earliest;
}

}  // namespace emulator
