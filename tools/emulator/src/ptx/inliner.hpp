// nvcc -G inlines almost nothing: even atomicAdd is a call. The checkers judge an access by the
// line that it is on and by what becomes of its value, so the emulator inlines such code itself.
// It then looks to them as it does without -G.
#pragma once

#include <deque>
#include <functional>
#include <string>

#include "ptx/syntax.hpp"

namespace emulator::ptx {

struct Definition {
  const Function* function = nullptr;
  Body body;  // in which each statement has a location
};

// Gives null for a function that must stay a call.
using FindDefinition = std::function<const Definition*(std::string_view name)>;

// The body with its calls inlined, apart from recursive ones and those that would make it huge.
// The names that this makes up are kept in `names`.
Body inline_calls(const Definition& root, const FindDefinition& find,
                  std::deque<std::string>& names);

// Moves the arguments and results of inlined calls from .param variables into registers.
void promote_parameters(Body& body, std::deque<std::string>& names);

}  // namespace emulator::ptx
