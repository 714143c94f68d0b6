#include "profile/estimate/plans.hpp"

namespace emulator::profile {

Timing Plans::timing_of(const Instruction& instruction, unsigned warps_in_block) const {
  const auto timing = [](double busy, double latency) {
    return Timing{static_cast<float>(busy), static_cast<float>(latency)};
  };
  if (instruction.is_fence() && instruction.memory.scope != Scope::block)
    return timing(constants.fence_latency, 0);
  if (instruction.memory.route != MemoryEffect::Route::none &&
      instruction.memory.space != Space::param) {
    return timing(
        1, instruction.memory.may_be_global() ? constants.l2_latency : constants.shared_latency);
  }
  const Lowered& lowered = (*this)[instruction].lowered;
  const FormCost& cost = constants[lowered.form];
  if (lowered.count == 0) return {};
  if (lowered.form == Form::barrier) return timing(cost.latency + cost.cycles * warps_in_block, 0);
  // A branch holds its warp up. So does a division or the like, which is a whole routine with a
  // branch in it.
  const bool holds_warp =
      lowered.form == Form::branch || (cost.slots > 6 && lowered.form != Form::division &&
                                       lowered.form != Form::division_by_invariant);
  if (holds_warp) return timing(cost.latency, cost.latency);
  if (lowered.form == Form::tensor)
    return timing(lowered.count * cost.cycles * schedulers, cost.latency);
  return timing(lowered.count * cost.slots, cost.latency * std::min(lowered.count, 1.5F));
}

void Plans::learn(const Reach& reach) {
  for (const Code* code : reach.codes) {
    if (lowered_.contains(code)) continue;
    const std::vector<Lowered>& lowered = lowered_[code] = lower(*code);
    plans_.resize(std::max<std::size_t>(plans_.size(), code->instructions.back().id + 1));
    std::vector<Timing> timings;
    for (const Instruction& instruction : code->instructions) {
      plans_[instruction.id].lowered = lowered[code->index_of(instruction)];
      timings.push_back(timing_of(instruction, 1));
    }
    const std::vector<float> cycles = schedule(*code, lowered, timings);
    float time = 0, work = 0;
    for (std::size_t i = 0; i < cycles.size(); ++i) {
      Plan& plan = plans_[code->instructions[i].id];
      plan.time_before = static_cast<std::uint32_t>(time);
      plan.work_before = static_cast<std::uint32_t>(work);
      plan.time_after = static_cast<std::uint32_t>(time += cycles[i]);
      plan.work_after = static_cast<std::uint32_t>(
          work += std::max<float>(lowered[i].count * constants[lowered[i].form].slots, 0.5F));
    }
  }
}

}  // namespace emulator::profile
