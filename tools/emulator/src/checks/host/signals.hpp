// Catches the host's page faults and crashes.
//
// Very little may be done in a signal handler. So the handlers only note what has happened, wake a
// thread of the emulator's own that does the rest, and wait for its answer.
#pragma once

#include <cstdint>

#include "engine/machine.hpp"

namespace emulator::host {

// Can the processor be made to stop again after one instruction?
#ifdef __x86_64__
constexpr bool can_step = true;
#else
constexpr bool can_step = false;
#endif

// Only x86-64 tells the handler which it was.
enum class Touch : std::uint8_t { read, write, unknown };

enum class Verdict : std::uint8_t {
  not_ours,
  retry,
  step  // retry, and call end_step() straight after
};

// Its functions are called with the machine locked.
class FaultJudge {
 public:
  virtual ~FaultJudge() = default;
  virtual Verdict judge_fault(std::uint64_t address, Touch touch, const Origin& origin) = 0;
  virtual void end_step(std::uint64_t address) = 0;
};

// Takes over SIGSEGV, or takes it back from a handler that the program has installed since. Faults
// that are not the emulator's go on to that handler. A crash that the program does not handle gets
// the machine's last checks.
void catch_faults(Machine& machine, FaultJudge& judge);

}  // namespace emulator::host
