// What to do about a race between two threads of one grid.
#pragma once

#include <string>
#include <vector>

#include "checks/races/findings.hpp"
#include "engine/grid.hpp"

namespace emulator::races {

struct Advice {
  std::string fix;
  std::vector<Note> notes;
};

Advice advise_on_threads(const Race& race, const Member& member, const Grid& grid);

}  // namespace emulator::races
