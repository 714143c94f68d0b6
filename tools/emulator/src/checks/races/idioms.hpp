// Tells what an access is for, from what the code does with the value that it loads.
//
// PTX's memory model alone would accuse some correct programs and pass some wrong ones. It lets
// volatile accesses race, though volatile is as often put on data, in place of a barrier, as on a
// flag. And it forbids the plain first read of a compare-and-swap loop, which does no harm.
#pragma once

#include <map>
#include <vector>

#include "checks/races/stamp.hpp"
#include "engine/program.hpp"

namespace emulator::races {

struct Role {
  std::uint8_t traits = 0;  // of its What, apart from whether it reads and writes
  // It reads a flag or a counter and uses the value, so it learns what was released there.
  bool observes = false;
  // It belongs to a kernel of CUB, Thrust or the like, with none of the user's code around it.
  bool is_all_library = false;
  // A load that guesses for a compare-and-swap, or that saves an atomic which would change nothing.
  bool is_guess = false;
  bool is_test_before_atomic = false;
  bool is_tested = false;  // a load whose value is compared with one that all threads share
  // A store to where the thread has just made such a test, of a value that is not its own.
  bool is_claim = false;
  std::uint32_t site = 0;  // the same for instructions that differ only in where they are on a line
};

enum class Harm : std::uint8_t { none, slight, full };

class Roles {
 public:
  explicit Roles(const Program& program) : program_(program) {}

  void learn(const Reach& reach);
  const Role& operator[](std::uint32_t instruction) const { return roles_[instruction]; }

  // For two accesses of one launch that conflict, and that nothing orders.
  [[nodiscard]] Harm harm_of(What a, What b) const;

 private:
  void learn(const Code& code);
  [[nodiscard]] Harm harm_of_read(What read, What write) const;

  const Program& program_;
  std::vector<Role> roles_{Role{}};  // by the instruction's id
  std::vector<bool> is_learnt_;
  std::map<std::tuple<SourceLine, std::uint8_t, AccessKind>, std::uint32_t> sites_;
};

}  // namespace emulator::races
