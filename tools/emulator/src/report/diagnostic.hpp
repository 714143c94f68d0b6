// What the emulator has to say about a program.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/source.hpp"

namespace emulator {

// clang-format off
#define EMULATOR_PROBLEMS(X)                                                                   \
  X(bad_address) X(bad_free) X(bad_copy) X(data_race) X(benign_race) X(read_only_data_written) \
  X(unfinished_copy) X(uninitialized_value) X(division_by_zero) X(unwritten_copy)              \
  X(aliased_shared_memory) X(wrong_mask) X(divergent_barrier) X(deadlock) X(stack_overflow)    \
  X(failed_call) X(leak) X(unfinished_work) X(unsupported) X(out_of_memory) X(bad_setting)     \
  X(bad_barrier) X(interrupted)
// clang-format on

enum class Problem : std::uint8_t {
#define EMULATOR_ENUMERATOR(name) name,
  EMULATOR_PROBLEMS(EMULATOR_ENUMERATOR)
#undef EMULATOR_ENUMERATOR
};

enum class Severity : std::uint8_t { error, warning };

// A thread of a kernel. Blocks and threads are counted with x changing fastest.
struct ThreadPosition {
  std::uint64_t operation = 0;  // the launch's Operation::id
  std::uint64_t block = 0;
  unsigned thread = 0;
  auto operator<=>(const ThreadPosition&) const = default;
};

struct Note {
  SourceLine line;  // may be none
  std::string text;
  std::optional<ThreadPosition> thread;
};

struct Diagnostic {
  Problem problem;
  SourceLine line;
  std::string message;
  std::vector<Note> notes;
  std::string fix;
  Severity severity = Severity::error;
  std::optional<ThreadPosition> thread;
  SourceLine other_line;                 // of the second access, where two are at fault
  std::optional<std::uint64_t> address;  // that they race for, in its own state space
};

inline Diagnostic as_warning(Diagnostic diagnostic) {
  diagnostic.severity = Severity::warning;
  return diagnostic;
}

// Thrown where the program may be right, but the emulator cannot run it.
struct Unsupported {
  std::string what;  // "the PTX instruction wgmma.fence"
  SourceLine line;
};

}  // namespace emulator
