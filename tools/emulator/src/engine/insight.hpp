// What the checkers know and the recorders want to. Neither knows the other.
#pragma once

#include <vector>

#include "engine/access.hpp"

namespace emulator {

// A thread that a report may yet name.
struct Suspect {
  ThreadPosition thread;
  std::optional<std::uint64_t> address;  // for a race, as in a Diagnostic
};

// As it is made, it knows nothing.
struct Insight {
  Mask (*unset_in_register)(const Frame&, const Operand&) = [](auto&, auto&) { return Mask{}; };
  // Of the bytes that an access has just loaded or stored.
  Mask (*unset_in_memory)(const Access&) = [](auto&) { return Mask{}; };
  // Between the rounds of a grid.
  std::vector<Suspect> (*suspects)(const Grid&) = [](auto&) { return std::vector<Suspect>{}; };
};

}  // namespace emulator
