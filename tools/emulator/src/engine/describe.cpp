#include "engine/describe.hpp"

#include "support/text.hpp"

namespace emulator {
namespace {

std::string describe_index(Dim3 shape, std::uint64_t rank) {
  const Dim3 index = shape.index_of(rank);
  if (shape.z > 1) return fmt::format("({},{},{})", index.x, index.y, index.z);
  if (shape.y > 1) return fmt::format("({},{})", index.x, index.y);
  return std::to_string(index.x);
}

std::string describe_allocation(const Allocation& allocation) {
  const std::string size = counted(allocation.allocated_size, "byte");
  if (allocation.is_variable) {
    const char* qualifier = allocation.space == Space::constant      ? "__constant__"
                            : allocation.kind == MemoryKind::managed ? "__managed__"
                                                                     : "__device__";
    return fmt::format("the {} variable `{}` ({})", qualifier, allocation.name, size);
  }
  constexpr std::array kinds{"device memory", "managed memory", "pinned host memory",
                             "registered host memory", "the device's heap"};
  return fmt::format("an allocation of {} of {}", size,
                     kinds.at(static_cast<std::size_t>(allocation.kind)));
}

}  // namespace

std::string describe_block(Dim3 grid, std::uint64_t block_rank) {
  return "block " + describe_index(grid, block_rank);
}

std::string describe_thread(Dim3 grid, Dim3 block, std::uint64_t block_rank, unsigned thread_rank) {
  return fmt::format("thread {} of {}", describe_index(block, thread_rank),
                     describe_block(grid, block_rank));
}

std::string describe_thread(const Warp& warp, unsigned lane) {
  const Launch& launch = warp.block.grid.launch;
  return describe_thread(launch.grid, launch.block, warp.block.rank, warp.index * warp_size + lane);
}

ThreadPosition position_of(const Warp& warp, unsigned lane) {
  return {warp.block.grid.operation.id, warp.block.rank, warp.index * warp_size + lane};
}

std::string describe_lanes(Mask lanes) {
  std::string text = std::has_single_bit(lanes) ? "lane " : "lanes ";
  for (bool is_first = true; lanes != 0; is_first = false) {
    const unsigned first = first_lane(lanes);
    const unsigned last = first + std::countr_one(lanes >> first) - 1;
    lanes &= lanes + lane_bit(first);  // the carry clears the lowest run of ones
    if (!is_first) text += lanes == 0 ? " and " : ", ";
    text += first == last ? std::to_string(first) : fmt::format("{}-{}", first, last);
  }
  return text;
}

std::string describe_region(const Region& region) {
  if (const Allocation* allocation = as_allocation(region)) return describe_allocation(*allocation);
  const std::string size = fmt::format(" ({})", counted(region.size, "byte"));
  if (region.space == Space::local) return "a local variable" + size;
  if (region.space == Space::param) return "the kernel's parameters" + size;
  if (region.name.empty()) return "the block's dynamic shared memory" + size;
  return fmt::format("the __shared__ variable `{}`{}", region.name, size);
}

std::vector<Note> allocation_notes(const Region& region) {
  const Allocation* allocation = as_allocation(region);
  if (allocation == nullptr || allocation->is_variable) return {};
  std::vector<Note> notes{
      {allocation->allocated_at.line_outside_helpers(), "the memory was allocated here"}};
  if (allocation->freed)
    notes.push_back({allocation->freed_at.line_outside_helpers(), "it was freed here"});
  return notes;
}

SourceLine user_line(const Grid& grid, const Frame& frame, const Instruction& instruction) {
  if (instruction.line) return instruction.line;
  for (const Frame* callee = &frame; callee->caller != nullptr; callee = callee->caller) {
    if (callee->call->line) return callee->call->line;
  }
  return grid.operation.origin.line();
}

SourceLine user_line(const Warp& warp, const Instruction& instruction) {
  return user_line(warp.block.grid, *warp.frame, instruction);
}

std::optional<std::pair<const Warp*, Path>> busy_lanes_of(const Grid& grid) {
  for (const auto& block : grid.resident) {
    for (const Warp& warp : block->warps) {
      if (!warp.ready.empty())
        return std::pair(&warp, std::ranges::min(warp.ready, {}, &Path::next));
    }
  }
  return {};
}

Note launch_note(const Operation& kernel) {
  return {kernel.origin.line(), fmt::format("the kernel `{}` was launched here", kernel.name)};
}

std::optional<Note> early_end_note(const Block& block) {
  if (!block.early_end || block.early_end->threads == 0) return {};
  const auto& [thread, by, threads, barrier] = *block.early_end;
  const Launch& launch = block.grid.launch;
  return Note{
      by->line ? by->line : barrier->line,
      fmt::format("{} of the block ended before the barrier on line {}, which let the others go on "
                  "without them. The first was {}, from here",
                  counted(threads, "thread"), barrier->line.number,
                  describe_thread(launch.grid, launch.block, block.rank, thread)),
      ThreadPosition{block.grid.operation.id, block.rank, thread}};
}

}  // namespace emulator
