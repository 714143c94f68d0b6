#include "checks/host/report.hpp"

#include "checks/races/report.hpp"
#include "engine/describe.hpp"
#include "support/text.hpp"

namespace emulator::host {
namespace {

const char* verb(Touch touch) {
  return touch == Touch::read ? "reads" : touch == Touch::write ? "writes" : "touches";
}

Diagnostic report_on(const HostAccess& access, Problem problem, std::string message,
                     std::string fix, std::vector<Note> notes = {}) {
  for (const Note& note : allocation_notes(access.memory)) notes.push_back(note);
  return {problem, access.origin.line(), std::move(message), std::move(notes), std::move(fix)};
}

}  // namespace

Diagnostic explain_bad_address(const HostAccess& access, std::uint64_t address) {
  const Allocation& memory = access.memory;
  // free and delete look for malloc's records just before a block.
  const auto unless_from_free = [&](const std::string& fix) {
    if (access.touch == Touch::write || address != memory.address - sizeof(std::size_t)) return fix;
    return fmt::format("if this is a call of free or delete, call {} instead. Otherwise, {}",
                       memory.kind == MemoryKind::pinned ? "cudaFreeHost" : "cudaFree", fix);
  };
  if (!memory.host_can_reach()) {
    return report_on(
        access, Problem::bad_address,
        fmt::format("device memory touched by the host: it {} {}", verb(access.touch),
                    describe_region(memory)),
        unless_from_free(
            "only kernels can follow a device pointer. Copy the data with cudaMemcpy, or "
            "allocate it with cudaMallocManaged"));
  }
  if (memory.freed) {
    return report_on(
        access, Problem::bad_address,
        fmt::format("use after free: the host {} {}", verb(access.touch), describe_region(memory)),
        "free the memory only after its last use");
  }
  return report_on(
      access, Problem::bad_address,
      fmt::format("out of bounds: the host {} byte {} of {}", verb(access.touch),
                  static_cast<std::int64_t>(address - memory.address), describe_region(memory)),
      unless_from_free(
          "check the index, and that the allocation's size is in bytes and not in elements"));
}

Diagnostic explain_race(const HostAccess& access, races::RaceChecker::Conflict conflict,
                        bool in_host_function) {
  return report_on(
      access, Problem::data_race,
      fmt::format("data race between the host and the device: {} {} byte {} of {}",
                  in_host_function ? "a host function" : "the host", verb(access.touch),
                  conflict.index, describe_region(access.memory)),
      in_host_function
          ? "put the host function in the same stream as that work, or make its stream wait with "
            "cudaStreamWaitEvent"
          : "wait for that work first, with cudaDeviceSynchronize, cudaStreamSynchronize on its "
            "stream, or cudaEventSynchronize on an event recorded after it",
      races::notes_on(*conflict.mark, in_host_function ? ", and nothing orders the two"
                                                       : ", and the host has not waited for that"));
}

Diagnostic explain_concurrent_access(const HostAccess& access, const Operation& kernel) {
  return report_on(
      access, Problem::data_race,
      fmt::format("managed memory touched before a synchronize: the host {} {}", verb(access.touch),
                  describe_region(access.memory)),
      "where concurrentManagedAccess is 0, as on WSL and Jetson, the host may touch no managed "
      "memory while any kernel runs. Call cudaDeviceSynchronize first",
      {{kernel.origin.line(), fmt::format("the host has not waited for `{}`", kernel.name)}});
}

}  // namespace emulator::host
