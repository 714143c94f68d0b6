#include "profile/estimate/schedule.hpp"

#include <algorithm>
#include <functional>

namespace emulator::profile {
namespace {

class Scheduler {
 public:
  Scheduler(const Code& code, std::span<const Lowered> lowered, std::span<const Timing> timings)
      : cycles(code.instructions.size()), code_(code), lowered_(lowered), timings_(timings) {}

  // A loop's body is gone through again, since it may wait for what its last turn began.
  void go_through(std::uint32_t first, std::uint32_t end, bool is_second_turn) {
    for (std::uint32_t next = first; first < end; first = next) {
      for (++next; next < end && !lowered_[next].starts_block;) ++next;
      if (timings_[first].times == 0) continue;
      const Instruction& last = code_.instructions[next - 1];
      place(first, next, lowered_[next - 1].ends_unrolled_loop ? unroll_factor : 1);
      if (!is_second_turn && last.flow == Flow::branch && last.immediate < next)
        go_through(last.immediate, next, true);
    }
  }

  std::vector<float> cycles;
  std::vector<float> carried = cycles;  // the waits for each one in later blocks

 private:
  // When something is ready, and the slowest instruction on the way there.
  struct Ready {
    float time = 0;
    std::uint32_t cause = 0;
    bool operator<(const Ready& other) const { return time < other.time; }
  };
  struct Placed {
    Ready ready;
    std::uint32_t index;
  };

  // A load cannot pass an earlier store that may be to the same place.
  Ready& last_store_for(const Instruction& access) {
    return last_store_[access.memory.may_be_global() ? 0 : 1];
  }

  Ready ready_for(const Instruction& instruction, bool is_later_turn) {
    Ready ready{now_};
    for_each_register(instruction, [&](const Operand& operand, bool is_output) {
      if (!is_output) ready = std::max(ready, registers_[operand.number]);
    });
    // In a loop that is unrolled, the last turn's stores come first too.
    const bool may_pass = instruction.memory.cache == MemoryEffect::Cache::read_only ||
                          !instruction.memory.may_be_global() || !is_later_turn;
    if (lowered_[code_.index_of(instruction)].follows_store || !may_pass)
      ready = std::max(ready, last_store_for(instruction));
    return std::max(ready, awaited_copies(instruction));
  }

  // A wait that leaves the newest groups in flight is only for the copies before them.
  [[nodiscard]] Ready awaited_copies(const Instruction& instruction) const {
    const MemoryEffect& effect = instruction.memory;
    if (effect.route == MemoryEffect::Route::barrier)
      return effect.kind == AccessKind::load ? copies_ : Ready{};
    if (!effect.waits_for_copies) return {};
    const std::size_t left = instruction.immediate;
    return left == 0               ? copies_
           : left < groups_.size() ? groups_[groups_.size() - 1 - left]
                                   : Ready{};
  }

  void place(std::uint32_t first, std::uint32_t end, unsigned copies) {
    std::vector<Placed> order;
    for (unsigned copy = 0; copy < copies; ++copy) {
      for (std::uint32_t index = first; index < end; ++index) {
        if (copy + 1 < copies && lowered_[index].is_loop_overhead) continue;
        const Instruction& instruction = code_.instructions[index];
        const Ready ready = ready_for(instruction, copy != 0);
        const bool is_slowest =
            ready.time == now_ || timings_[index].latency >= timings_[ready.cause].latency / 4;
        const Ready done{ready.time + timings_[index].latency, is_slowest ? index : ready.cause};
        for (const Operand& out : instruction.out) registers_[out.number] = done;
        if (instruction.memory.commits_copies) groups_.push_back(copies_);
        if (instruction.memory.route == MemoryEffect::Route::copy) {
          copies_ = std::max(copies_, done);
        } else if (instruction.memory.route != MemoryEffect::Route::none &&
                   instruction.memory.kind != AccessKind::load) {
          last_store_for(instruction) = ready;
        }
        order.push_back({ready, index});
      }
    }
    // The branch or barrier that ends the block stays last.
    const bool keeps_last = code_.instructions[end - 1].flow != Flow::next;
    std::stable_sort(order.begin(), order.end() - (keeps_last ? 1 : 0),
                     [](const Placed& a, const Placed& b) { return a.ready < b.ready; });

    std::fill(cycles.begin() + first, cycles.begin() + end, 0);
    const float share = 1.0F / static_cast<float>(copies);
    for (const auto& [ready, index] : order) {
      const float wait = std::max(ready.time - now_, 0.0F);
      if (ready.cause >= first && ready.cause < end) {
        cycles[ready.cause] += wait * share;
      } else {  // the wait comes only as often as both of them run
        carried[ready.cause] =
            std::max(carried[ready.cause],
                     wait * std::min(1.0F, timings_[index].times / timings_[ready.cause].times));
      }
      cycles[index] += timings_[index].busy * share;
      now_ += wait + timings_[index].busy;
    }
  }

  const Code& code_;
  std::span<const Lowered> lowered_;
  std::span<const Timing> timings_;
  std::vector<Ready> registers_ = std::vector<Ready>(code_.registers.size());
  std::array<Ready, 2> last_store_{};
  Ready copies_;               // the asynchronous ones
  std::vector<Ready> groups_;  // those that had been started at each commit
  float now_ = 0;
};

}  // namespace

std::vector<float> schedule(const Code& code, std::span<const Lowered> lowered,
                            std::span<const Timing> timings) {
  Scheduler scheduler(code, lowered, timings);
  scheduler.go_through(0, code.instructions.size(), false);
  std::ranges::transform(scheduler.cycles, scheduler.carried, scheduler.cycles.begin(),
                         std::plus{});
  return std::move(scheduler.cycles);
}

}  // namespace emulator::profile
