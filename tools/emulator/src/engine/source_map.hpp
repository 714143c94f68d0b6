// For code from nvcc -G: where each instruction is in the source, and where the variables are.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "engine/instruction.hpp"
#include "engine/local_depot.hpp"

namespace emulator {

class FunctionBuilder;
struct Code;
struct Function;

// Only the variables of the user's own functions are in it.
struct SourceMap {
  struct Assignment {
    const ptx::SourceVariable* variable;
    Operand value;  // for a register, Code::registers has its place
  };
  struct Position {
    SourceLine line;
    const ptx::SourceScope* scope;        // null in code that has no source
    int inlined_at;                       // an index into `positions`, or -1
    bool is_inherited;                    // as in ptx::Location
    std::vector<Assignment> assignments;  // that hold once a thread has come here
  };
  struct InLocalMemory {
    const ptx::SourceVariable* variable;
    std::size_t local;  // an index into Code::locals
    std::uint64_t offset;
  };

  std::vector<Position> positions;  // by Instruction::position
  std::vector<InLocalMemory> locals;
  std::deque<std::string> names;  // that the inliner has made up
};

// The three parts of building such a function. The first reads its body and inlines its calls.
ptx::Body read_body_for_debugger(const Function& function, SourceMap& map,
                                 std::vector<DepotPart>& depot);
// This is called for each statement, while the builder is in its scope.
void find_assignments(FunctionBuilder& builder, const ptx::Location& location,
                      SourceMap::Position& position);
// Marks the loads that go through the read-only cache when the kernel is compiled without -G.
void restore_read_only_loads(Code& code);

}  // namespace emulator
