// Where an unset value came from, and the reports about it.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "engine/access.hpp"
#include "report/diagnostic.hpp"

namespace emulator::unset {

struct Source {
  enum class Kind : std::uint8_t { memory, variable, shuffle, division };
  Kind kind;
  const Instruction* instruction;

  // The rest is of the first thread that met it, and is read only while no block runs.
  ThreadPosition position{UINT64_MAX};
  SourceLine line;
  std::string thread;
  std::string what;                  // the memory, or the lane that a shuffle read
  std::optional<Origin> allocation;  // of global memory
  std::optional<Note> early_end;
};

// One is kept for each instruction and piece of memory, for as long as the program runs.
const Source* source_in_memory(const Access& access, unsigned lane);
const Source* source_in_variable(Warp& warp, const Instruction& first_use);
const Source* source_in_shuffle(Warp& warp, const Instruction& shuffle, unsigned lane,
                                unsigned from);
const Source* source_in_division(Warp& warp, const Instruction& division, unsigned lane);

class Sources {
 public:
  using Key = std::tuple<std::uint32_t, Source::Kind, Origin, std::uint64_t, bool>;
  std::mutex lock;
  std::map<Key, Source> all;
};

// CUB and its like compute with unset values on purpose, in the unused part of a tile.
inline bool is_library_code(const Instruction& instruction) {
  return !instruction.line || instruction.is_from_library;
}

// On a journal and on a grid: what unset values have gone on to do.
struct Uses : std::vector<std::pair<const Source*, Note>> {};
void note_use(const Source& source, Warp& warp, const Instruction& instruction, const char* use);

// `use` says what the value went on to do, and where.
Diagnostic explain(const Source& source, const Note& use);

}  // namespace emulator::unset
