// A step is what some lanes of one warp do on one source line. The trace prints steps, and the
// debugger's record keeps them.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/code.hpp"
#include "ptx/debug_info.hpp"

namespace emulator::record {

using ptx::DataType;
using ptx::SourceVariable;
using Row = Lanes<std::uint32_t>;

// Up to 16 bytes for each lane. A row has one word of every lane's.
struct Values {
  static constexpr unsigned max_bytes = 16;

  [[nodiscard]] unsigned row_count() const { return (bytes + 3) / 4; }
  [[nodiscard]] std::array<std::uint32_t, 4> of_lane(unsigned lane) const {
    std::array<std::uint32_t, 4> words{};
    for (unsigned i = 0; i < row_count(); ++i) words[i] = rows[i][lane];
    return words;
  }

  unsigned bytes = 0;  // 0 if they were not kept
  Mask lanes = 0;
  Mask unset = 0;  // those whose values come from something that nothing has written
  std::array<Row, max_bytes / 4> rows;
};

// The calls that led to a function. Few are left once the emulator has inlined the rest.
struct CallPath {
  const CallPath* caller;  // null for the kernel
  const Instruction* call;
  const Code* code;
  std::vector<std::uint64_t> local_addresses;  // generic, for each of Code::locals
};

// Shared, global or constant memory, under the name and type by which the kernel reaches it.
struct Array {
  std::string name;
  Space space;
  std::uint64_t address;  // of element 0, in that space
  std::uint64_t bytes;    // from there to the end of the memory
  const DataType* element;
  bool is_single = false;  // a variable that is no array
};

// Part of a variable gets a value.
struct Change {
  const CallPath* path;
  const SourceVariable* variable;
  std::uint32_t offset;
  Values values;
};

// An access to an array.
struct Touch {
  enum class Kind : std::uint8_t {
    load,
    store,
    atomic,    // its values are the operands
    contents,  // no access, but what shared memory holds after an atomic or a gap
    bad_load,
    bad_store
  };
  [[nodiscard]] std::int64_t offset_of(unsigned lane) const {
    return start + static_cast<std::int32_t>(offsets[lane]);
  }
  [[nodiscard]] bool changes_shared_memory() const {
    return array->space == Space::shared && (kind == Kind::store || kind == Kind::contents);
  }

  const Array* array;
  Kind kind;
  unsigned bytes;
  std::int64_t start;  // from the array's address
  Row offsets;         // from there
  Values values;
};

struct StepHead {
  const CallPath* path = nullptr;
  const Instruction* instruction = nullptr;  // of those that it ran, one in the innermost scope
  SourceLine line;
  unsigned warp = 0;
  Mask lanes = 0;
  bool is_barrier = false;

  // The block after the step, with a bit for each warp.
  std::uint32_t waiting_warps = 0;  // at a barrier
  std::uint32_t ended_warps = 0;
  std::uint32_t barriers_passed = 0;
};

struct Step : StepHead {
  std::vector<Change> changes;
  std::vector<Touch> touches;
};

}  // namespace emulator::record
