// The runtime's side of the scheduler: what it asks of it, and how the host waits.
#pragma once

#include <memory>

#include "engine/scheduler.hpp"
#include "runtime/api.hpp"

namespace emulator::runtime {

// This base class does nothing, and marks a place in a stream.
struct Command : Task {
  explicit Command(Operation::Kind its_kind = Operation::Kind::marker,
                   cudaGraphNodeType node_type = cudaGraphNodeTypeEmpty)
      : node_type(node_type) {
    kind = its_kind;
    name = current_call.name;
    origin = call_origin();
  }

  cudaGraphNodeType node_type;
};
using CommandPointer = std::shared_ptr<const Command>;

// One that is over as soon as it has started.
struct BriefCommand : Command {
  using Command::Command;
  std::unique_ptr<Activity> start(Work& work) const final {
    run(work);
    return nullptr;
  }
  virtual void run(Work& work) const = 0;
};

inline Scheduler& scheduler() { return machine().scheduler; }

// What the first fault of a kernel comes to as an error. The host may not know of it yet.
ApiError current_fault();

// Waits, so that the host knows. Fails the call if that brings a fault to light.
void wait_for(const WorkList& works);
void wait_for_device();
// What cudaStreamQuery and cudaEventQuery answer. A query that succeeds is a wait.
bool query(const WorkList& works);

}  // namespace emulator::runtime
