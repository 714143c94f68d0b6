#include "engine/grid.hpp"

#include <algorithm>
#include <utility>

#include "engine/describe.hpp"
#include "engine/machine.hpp"

namespace emulator {

Grid::Grid(Machine& machine, const Launch& launch, Operation& operation)
    : machine(machine),
      launch(launch),
      operation(operation),
      reach(launch.kernel->reach()),
      block_needs(launch.block_needs()),
      max_resident(machine.card.multiprocessors *
                   std::max(1U, machine.card.occupancy(block_needs).blocks)),
      memory_use(launch, machine.memory),
      defers_updates(!reach.releases && !memory_use.mixes_atomics()),
      serial(operation.id),
      first_cycle(operation.id << 20),
      parameters{.space = Space::param,
                 .size = launch.parameters.size(),
                 .data = const_cast<std::byte*>(launch.parameters.data())} {
  operation.has_run_blocks = true;
  if (launch.cooperative) {
    workspace = &machine.memory.allocate_variable(MemoryKind::device, Space::global, 8,
                                                  "the grid's barrier");
  }
}

Grid::~Grid() {
  if (workspace != nullptr) machine.memory.release(*workspace, {});
}

void Grid::make_reports() {
  machine.observers.on_grid_pause(*this);
  // A race may be the cause of anything else, so it comes first.
  std::ranges::stable_partition(diagnostics, [](const Diagnostic& diagnostic) {
    return static_cast<bool>(diagnostic.other_line);
  });
  for (const Diagnostic& diagnostic : std::exchange(diagnostics, {})) machine.report(diagnostic);
}

void fail_grid(Warp& warp, const Instruction& instruction, Fault fault, Diagnostic diagnostic) {
  diagnostic.line = user_line(warp, instruction);
  diagnostic.thread = position_of(warp, first_lane(warp.live));
  warp.block.journal->diagnostics.push_back(std::move(diagnostic));
  throw GridFailure{fault};
}

}  // namespace emulator
