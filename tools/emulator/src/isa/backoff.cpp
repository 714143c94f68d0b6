// libcu++'s waits read the clock only to choose how long to sleep between two polls. Such readings
// are replaced by 0. The wait is then a plain spin, so a deadlock in it is found, and its launch
// does not depend on the time.
#include <set>

#include "isa/isa.hpp"
#include "ptx/debug_info.hpp"

namespace emulator::isa {
namespace {

bool reads_clock(const Instruction& instruction) {
  return instruction.dependence == Dependence::time && instruction.opcode == Opcode::mov;
}

// With -rdc, libcu++ reads its constants from memory, and so its assertion about the time to sleep
// is not optimized away.
bool is_bookkeeping(const Code& code, const Instruction& step) {
  if (!step.is_from_toolkit()) return false;
  const MemoryEffect& memory = step.memory;
  if (memory.route == MemoryEffect::Route::builtin)
    return code.calls[step.immediate].builtin.ends_grid;
  return memory.space == Space::param || (step.is_plain(AccessKind::load) && !memory.is_strong());
}

// Follows all that a reading of the clock can change.
class Influence {
 public:
  explicit Influence(const Code& code) : code_(code) {}

  bool only_delays(const Instruction& reading) {
    add_results(reading);
    while (!pending_.empty()) {
      const Register& changed = code_.registers[pending_.back()];
      pending_.pop_back();
      for (const std::uint32_t reader : changed.readers) {
        const bool is_branch = code_.instructions[reader].flow == Flow::branch;
        if (!(is_branch ? add_sides(reader) : add_step(reader))) return false;
      }
    }
    return true;
  }

 private:
  void add_results(const Instruction& instruction) {
    for (const Operand& result : instruction.out) {
      if (changed_.insert(result.number).second) pending_.push_back(result.number);
    }
  }

  // These two return false if that may do more than compute and sleep.
  bool add_step(std::size_t index) {
    const Instruction& step = code_.instructions[index];
    add_results(step);
    return step.only_computes() || reads_clock(step) || step.flow == Flow::branch ||
           step.opcode == Opcode::nanosleep || is_bookkeeping(code_, step);
  }

  // The sides of a branch must meet again before any has been round a loop.
  bool add_sides(std::size_t branch) {
    const std::size_t size = code_.instructions.size();
    std::set<std::size_t> reached{branch};  // an index that is reached backwards counts from `size`
    do {
      const std::size_t at = reached.extract(reached.begin()).value();
      if (at >= size || !add_step(at)) return false;
      for (const std::size_t next : successors_of(code_, at))
        reached.insert(next > at ? next : size + next);
    } while (reached.size() != 1);
    return true;
  }

  const Code& code_;
  std::set<std::uint32_t> changed_;
  std::vector<std::uint32_t> pending_;
};

// With -G a reading passes through local memory, where it cannot be followed. But the calls that
// led to it are known, and so is whether the wait is one of those with no time limit.
bool is_in_untimed_wait(const SourceMap& map, const Instruction& reading) {
  bool calls_poll = false;
  for (int at = reading.position; at >= 0; at = map.positions[at].inlined_at) {
    const ptx::SourceScope* scope = map.positions[at].scope;
    while (scope != nullptr && scope->function.empty()) scope = scope->parent;
    const std::string_view name = scope != nullptr ? scope->function : std::string_view();
    if (calls_poll) return name == "wait" || name == "wait_parity" || name.starts_with("__atomic_");
    calls_poll = name.find("_thread_poll_with_backoff") != std::string_view::npos;
  }
  return false;
}

}  // namespace

void remove_backoff(Code& code) {
  for (Instruction& instruction : code.instructions) {
    if (!reads_clock(instruction)) continue;
    const bool only_delays = code.source_map ? is_in_untimed_wait(*code.source_map, instruction)
                                             : Influence(code).only_delays(instruction);
    if (!only_delays) continue;
    instruction.execute = give_zero;
    instruction.dependence = Dependence::none;
  }
}

}  // namespace emulator::isa
