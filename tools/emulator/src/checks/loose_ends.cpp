#include "checks/loose_ends.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace emulator {
namespace {

const char* function_that_frees(MemoryKind kind) {
  if (kind == MemoryKind::heap) return "free or delete, in a kernel";
  return kind == MemoryKind::pinned ? "cudaFreeHost" : "cudaFree";
}

}  // namespace

void LooseEndChecker::on_enqueue(Operation& operation) {
  const bool runs_code =
      operation.kind == Operation::Kind::kernel || operation.kind == Operation::Kind::host_function;
  if (runs_code && operation.parent == nullptr)
    last_code_[operation.place.chain] = operation.shared_from_this();
}

// After a fault a program cannot clean up. One that gives up is not expected to, unless a line has
// leaked again and again, which may be why it gave up.
void LooseEndChecker::on_program_end(std::optional<int> status) {
  if (!status || machine_.scheduler.first_fault().fault != Fault::none) return;
  if (machine_.has_reported_errors()) return;  // these would only distract from that
  if (status == 0) warn_of_unfinished_work();
  warn_of_leaks(status == 0 ? 1 : 4);
}

void LooseEndChecker::warn_of_unfinished_work() {
  for (const auto& [chain, work] : last_code_) {
    if (machine_.scheduler.known_to_host().holds(work->place)) continue;
    const bool is_kernel = work->kind == Operation::Kind::kernel;
    machine_.report(
        {Problem::unfinished_work,
         work->origin.line(),
         fmt::format("the program ends without waiting for {}, so on a GPU it may never finish{}",
                     is_kernel ? fmt::format("the kernel `{}`", work->name) : "a host function",
                     machine_.output.is_empty() ? "" : ", and the output of printf is lost"),
         {},
         "call cudaDeviceSynchronize() before the program ends",
         Severity::warning});
    return;
  }
}

void LooseEndChecker::warn_of_leaks(std::uint64_t least_allocations) {
  struct Leak {
    SourceLine line;
    MemoryKind kind;
    std::uint64_t allocations = 0;
    std::uint64_t bytes = 0;
  };
  std::vector<Leak> leaks;
  for (const auto& [address, allocation] : machine_.memory.all()) {
    if (allocation->freed || allocation->is_variable || allocation->kind == MemoryKind::registered)
      continue;
    const SourceLine line = allocation->allocated_at.line_outside_helpers();
    auto leak = std::ranges::find(leaks, line, &Leak::line);
    if (leak == leaks.end()) leak = leaks.insert(leak, {line, allocation->kind});
    ++leak->allocations;
    leak->bytes += allocation->allocated_size;
  }
  for (const Leak& leak : leaks) {
    if (leak.allocations < least_allocations) continue;
    machine_.report(
        {Problem::leak,
         leak.line,
         fmt::format("memory leak: {} in {} made here {} never freed", counted(leak.bytes, "byte"),
                     counted(leak.allocations, "allocation"), leak.bytes == 1 ? "is" : "are"),
         {},
         fmt::format("free the memory with {}", function_that_frees(leak.kind)),
         Severity::warning});
  }
}

}  // namespace emulator
