// The words of a report on a data race.
#pragma once

#include <string>

#include "checks/races/findings.hpp"
#include "checks/races/footprints.hpp"
#include "engine/grid.hpp"
#include "report/diagnostic.hpp"

namespace emulator::races {

// One side of a race.
struct Party {
  const Label& label;
  What what;
  SourceLine line;
  std::string thread;  // "thread 5 of block 2", if that is known
  std::optional<ThreadPosition> position;
};

Party party_of(const Member& member, const Stamp& stamp, const Program& program);

// Within a family. `grid` is the later access's, unless that is a copy.
Diagnostic explain_race(const Race& race, const Family& family, const Program& program,
                        const Grid* grid);
// Between two of the host's operations.
Diagnostic explain_race(const Party& later, const Mark& earlier, const Region& region,
                        std::uint64_t index);
// The access comes from an operation that does not wait for the one that allocates the memory.
Diagnostic explain_early_use(const Party& user, const Label& allocation, const Region& region);

// Notes on the earlier access of a race with the host.
std::vector<Note> notes_on(const Mark& earlier, const std::string& ending);

}  // namespace emulator::races
