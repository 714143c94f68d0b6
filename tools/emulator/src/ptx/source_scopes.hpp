#pragma once

#include "ptx/debug_info.hpp"

namespace emulator::ptx {

// For code from nvcc -G, whose .loc directives say nothing of inlining. Gives each statement a
// location of its own, with its scope, the calls that it was inlined at, and the variables that
// change as it is reached. `function` may be null, for code that has no source.
void add_source_scopes(Body& body, const SourceScope* function);

// Calls visit(scope, variable) for the variables of a scope and of all those inside it.
template <class Visit>
void for_each_variable(const SourceScope& scope, Visit visit) {
  for (const SourceVariable* variable : scope.variables) visit(scope, *variable);
  for (const SourceScope* child : scope.children) for_each_variable(*child, visit);
}

}  // namespace emulator::ptx
