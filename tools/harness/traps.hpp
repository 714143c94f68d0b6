// A trap is a whole program with one classic bug. The lesson's traps/README.md explains each.
#pragma once

#include <string>
#include <vector>

#include "tools/harness/report.hpp"

namespace lab {

struct Trap {
  std::string name;
  std::string program;
  std::string symptom{};
  std::string mistake{};
  std::string line{};  // the code that is wrong
  std::string cause{};
  std::string tool{};
  std::string fix{};
  std::string needs_gpu{};  // why nothing else shows its symptom, if that is so
};

// Reads the text of a traps/README.md. The programs are in `folder`, each under its trap's name.
std::vector<Trap> read_traps(const std::string& notes, const std::string& folder);

// Replaces this process with the trap's program.
[[noreturn]] void exec_trap(const Trap& trap);

// Runs the trap's program, which may crash, and shows what happened. The answer is left for the
// learner to look up, but is part of the JSON. Returns the exit status: 1 if the bug showed, 0 if
// it did not, and 77 if the program cannot run on this card.
int show_trap(const Trap& trap, Report& report, bool json);

}  // namespace lab
