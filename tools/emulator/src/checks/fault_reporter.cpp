#include "checks/fault_reporter.hpp"

#include "checks/overflow.hpp"
#include "checks/waiting_threads.hpp"
#include "engine/describe.hpp"
#include "engine/machine.hpp"
#include "support/text.hpp"

namespace emulator {
namespace {

std::string hex(std::uint64_t value) { return fmt::format("0x{:x}", value); }

// "thread 3 of block 0 reads 4 bytes"
std::string describe_access(const BadAccess& access) {
  constexpr std::array verbs{" reads ", " writes ", " atomically updates "};
  return fmt::format("{}{}{}", describe_thread(access.warp, access.lane),
                     verbs.at(static_cast<std::size_t>(access.kind)),
                     counted(access.bytes, "byte"));
}

std::string describe_place(const BadAccess& access) {
  const auto offset = static_cast<std::int64_t>(access.address - access.region->address);
  return fmt::format(" at byte {} of {}", offset, describe_region(*access.region));
}

const char* space_name(Space space) {
  constexpr std::array names{"global", "global", "constant", "shared", "local", "parameter"};
  return names.at(static_cast<std::size_t>(space));
}

Diagnostic explain_stray_pointer(const BadAccess& access) {
  const std::string what = describe_access(access);
  if (access.space == Space::shared || access.space == Space::local) {
    return {.problem = Problem::bad_address,
            .message = fmt::format("{} memory out of bounds: {} far outside any variable",
                                   space_name(access.space), what),
            .fix = "check the index, and that the pointer is not to a function that has returned"};
  }
  if (access.address < (std::uint64_t{1} << 22)) {
    return {.problem = Problem::bad_address,
            .message = fmt::format("null pointer: {} at address {}", what, hex(access.address)),
            .fix = "allocate the memory first, and check that the allocation succeeded"};
  }
  if (access.warp.block.grid.machine.memory.is_on_device(access.address)) {
    return {.problem = Problem::bad_address,
            .message = fmt::format("use after free: {} of memory that was freed long ago", what),
            .fix = "free the memory only after the last kernel that uses it"};
  }
  // Where Linux puts a process's own memory differs from run to run, so the address is left out.
  return {.problem = Problem::bad_address,
          .message = fmt::format("host pointer in a kernel: {} at an address that is not in any "
                                 "memory that the device can reach",
                                 what),
          .fix =
              "pass the kernel memory from cudaMalloc or cudaMallocManaged, and copy the data to "
              "it. A pointer inside a struct needs this too"};
}

Diagnostic explain_out_of_bounds(const BadAccess& access) {
  if (access.region == nullptr) return explain_stray_pointer(access);
  const Region& region = *access.region;
  const std::string what = describe_access(access) + describe_place(access);
  if (region.data == nullptr) {
    return {.problem = Problem::bad_address,
            .message = "use after free: " + what,
            .fix = "free the memory only after the last kernel that uses it"};
  }
  if (access.address < region.address) {
    return {.problem = Problem::bad_address,
            .message = fmt::format("{} memory out of bounds: {}", space_name(region.space), what),
            .fix =
                "the index is negative. Test it against 0 as well as against the size, and look at "
                "the threads on the first edge"};
  }
  const bool is_dynamic = region.space == Space::shared && region.name.empty();
  return {.problem = Problem::bad_address,
          .message = fmt::format("{} memory out of bounds: {}", space_name(region.space), what),
          .fix = is_dynamic ? "give the size of an `extern __shared__` array, in bytes, as the "
                              "launch's third argument: kernel<<<blocks, threads, bytes>>>"
                 : region.space == Space::global
                     ? "test the index against the size, as in `if (i < n)`, and check that the "
                       "allocation counts bytes, not elements"
                     : "check the index against the size of the array"};
}

Diagnostic explain(const BadAccess& access) {
  switch (access.cause) {
    case BadAccess::Cause::out_of_bounds:
      return explain_out_of_bounds(access);
    case BadAccess::Cause::misaligned:
      return {.problem = Problem::bad_address,
              .message = fmt::format("misaligned address: {}{}", describe_access(access),
                                     describe_place(access)),
              .fix = fmt::format("an access of {} bytes needs an address that is a multiple of {}. "
                                 "Look for a cast to a wider type",
                                 access.bytes, access.bytes)};
    case BadAccess::Cause::read_only:
      return {.problem = Problem::bad_address,
              .message = fmt::format("write to read-only memory: {}{}", describe_access(access),
                                     describe_place(access)),
              .fix = "only the host can set constant memory, with cudaMemcpyToSymbol"};
    case BadAccess::Cause::other_grid:
      return {.problem = Problem::bad_address,
              .message = fmt::format("pointer to another grid's {} memory: {} through it",
                                     space_name(access.space), describe_access(access)),
              .fix =
                  "shared and local memory are private, even from a child grid. Put the data in "
                  "global memory"};
    default:
      return {.problem = Problem::bad_address,
              .message = fmt::format(
                  "bad function pointer: {} calls an address that is not a device function",
                  describe_thread(access.warp, access.lane)),
              .fix =
                  "take a device function's address in device code, and make an object with "
                  "virtual functions on the side that calls them"};
  }
}

void add(Warp& warp, const Instruction& instruction, unsigned lane, Diagnostic diagnostic) {
  diagnostic.line = user_line(warp, instruction);
  diagnostic.thread = position_of(warp, lane);
  warp.block.journal->diagnostics.push_back(std::move(diagnostic));
}

}  // namespace

void FaultReporter::on_bad_access(const BadAccess& access) {
  Diagnostic diagnostic = explain(access);
  if (access.region != nullptr) diagnostic.notes = allocation_notes(*access.region);
  diagnostic.notes.push_back(launch_note(access.warp.block.grid.operation));
  const bool is_astray = access.cause == BadAccess::Cause::out_of_bounds &&
                         (access.region == nullptr || access.region->data != nullptr);
  if (const auto overflow =
          is_astray ? find_overflow(access.warp, access.instruction, access.lane) : std::nullopt) {
    if (access.region == nullptr) {
      diagnostic.message = fmt::format("{} memory out of bounds: {} far outside any array",
                                       space_name(access.space), describe_access(access));
    }
    diagnostic.notes.insert(
        diagnostic.notes.begin(),
        {overflow->line ? overflow->line : user_line(access.warp, access.instruction),
         fmt::format(
             "the index overflows: a step of it comes to {}, which does not fit in a 32-bit int",
             overflow->value)});
    diagnostic.fix =
        "work the index out in 64 bits. Cast before the operation that overflows, as in "
        "static_cast<long long>(i) * n";
  }
  add(access.warp, access.instruction, access.lane, diagnostic);
}

void FaultReporter::on_bad_free(Warp& warp, const Instruction& instruction, unsigned lane,
                                std::uint64_t address) {
  const Allocation* allocation = warp.block.grid.machine.memory.nearest(address);
  const bool is_double =
      allocation != nullptr && allocation->freed && allocation->address == address;
  add(warp, instruction, lane,
      {.problem = Problem::bad_free,
       .message =
           fmt::format(fmt::runtime(is_double ? "double free: {} frees memory that has been freed"
                                              : "invalid free: {} frees a pointer that malloc or "
                                                "new in a kernel did not return"),
                       describe_thread(warp, lane)),
       .notes = allocation != nullptr ? allocation_notes(*allocation) : std::vector<Note>{},
       .fix = "free each allocation once, by one thread, on the side that allocated it"});
}

void FaultReporter::on_stack_overflow(Warp& warp, const Instruction& instruction, unsigned lane) {
  const Grid& grid = warp.block.grid;
  add(warp, instruction, lane,
      {.problem = Problem::stack_overflow,
       .message = fmt::format("stack overflow: {} is {} calls deep, and its stack has {} bytes",
                              describe_thread(warp, lane), warp.frame->depth + 1,
                              grid.machine.limits.stack_bytes),
       .notes = {launch_note(grid.operation)},
       .fix = "check that the recursion ends. Then turn it into a loop, or raise "
              "cudaLimitStackSize with cudaDeviceSetLimit"});
}

void FaultReporter::on_lane_not_in_mask(Warp& warp, const Instruction& instruction, unsigned lane,
                                        Mask mask) {
  add(warp, instruction, lane,
      {.problem = Problem::wrong_mask,
       .message = fmt::format(
           "wrong {} mask: {} is lane {} of its warp, and its mask {} leaves that lane out",
           warp_operation_name(instruction), describe_thread(warp, lane), lane, hex(mask)),
       .fix = mask_fix});
}

void FaultReporter::on_block_stuck(Block& block) {
  block.journal->diagnostics.push_back(explain_stuck_block(block));
}

void FaultReporter::on_deadlock(Grid& grid) {
  if (const auto wait = explain_endless_wait(grid)) return grid.diagnostics.push_back(*wait);
  Diagnostic diagnostic{.problem = Problem::deadlock, .notes = {launch_note(grid.operation)}};
  const auto busy = busy_lanes_of(grid);
  if (!busy) return;
  const auto [warp, path] = *busy;
  diagnostic.line = user_line(grid, *path.frame, *path.next);
  diagnostic.thread = position_of(*warp, first_lane(path.lanes));
  diagnostic.message =
      fmt::format("deadlock: {} is in a loop that cannot end, since nothing changes what it reads",
                  describe_thread(*warp, first_lane(path.lanes)));
  diagnostic.fix = "check the loop's condition, and that the thread it waits for gets to write";
  const std::uint64_t not_started = grid.launch.grid.count() - grid.blocks_started;
  if (not_started != 0 && grid.reach.communicates) {
    diagnostic.notes.push_back({{},
                                fmt::format("the device holds {} of this kernel at once, so {} "
                                            "more cannot start until one of these ends",
                                            counted(grid.resident.size(), "block"), not_started)});
    diagnostic.fix =
        "a block must not wait for a block that may not have started. Split the kernel "
        "in two, or use a cooperative launch, whose blocks are all resident";
  }
  grid.diagnostics.push_back(diagnostic);
}

}  // namespace emulator
