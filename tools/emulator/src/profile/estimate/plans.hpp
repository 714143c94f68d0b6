#pragma once

#include <map>
#include <vector>

#include "engine/program.hpp"
#include "profile/estimate/schedule.hpp"

namespace emulator::profile {

// Each multiprocessor has four, and each issues one instruction in a cycle.
constexpr unsigned schedulers = 4;

// What is worked out for each instruction before it runs.
class Plans {
 public:
  struct Plan {
    Lowered lowered;
    // Sums from the function's start. The time is rough, since no cache's hits are known yet.
    std::uint32_t time_before, time_after;
    std::uint32_t work_before, work_after;
  };

  explicit Plans(const Card& card) : constants(card) {}

  void learn(const Reach& reach);
  const Plan& operator[](const Instruction& instruction) const { return plans_[instruction.id]; }
  [[nodiscard]] const std::vector<Lowered>& lowered(const Code& code) const {
    return lowered_.at(&code);
  }

  // An access's is only a guess.
  [[nodiscard]] Timing timing_of(const Instruction& instruction, unsigned warps_in_block) const;

  const Constants constants;

 private:
  std::map<const Code*, std::vector<Lowered>> lowered_;
  std::vector<Plan> plans_;  // by id
};

}  // namespace emulator::profile
