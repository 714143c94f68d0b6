// Allocating and freeing, for all the kinds of memory.
#pragma once

#include "engine/memory.hpp"
#include "runtime/work.hpp"

namespace emulator::runtime {

// Fails the call if the device has not that much free.
Allocation& allocate_or_fail(MemoryKind kind, std::uint64_t bytes);
// The product of two sizes, or a size that no allocation has if that overflows.
std::uint64_t saturating_product(std::uint64_t a, std::uint64_t b);
// Whether the process has pages at all these addresses.
bool is_mapped(std::uint64_t address, std::size_t bytes);

// The allocation that `pointer` is the start of. Fails the call for a double or invalid free.
Allocation& allocation_to_free(void* pointer, bool pinned);
// Gives memory back to the device, or to the pool or the graph that it came from.
void free_allocation(Allocation& allocation, const Origin& origin);
void free_all_memory();

// Whether it is from cudaMallocAsync or a graph's node.
bool is_stream_ordered(const Allocation& allocation);
// A graph's memory keeps its address, and is freed and allocated again from launch to launch.
bool belongs_to_graph(const Allocation& allocation);
// Whether cudaFreeAsync has been called for it, though the stream may not have got that far.
bool free_is_enqueued(const Allocation& allocation);

// A node that allocates. The address is chosen when the node is made.
struct GraphAllocateCommand : BriefCommand {
  explicit GraphAllocateCommand(const cudaMemAllocNodeParams& given);
  ~GraphAllocateCommand() override;
  void run(Work& work) const override;
  cudaMemAllocNodeParams parameters;
  const AllocationPointer memory;
};

struct FreeCommand : BriefCommand {
  FreeCommand(void* pointer, bool in_graph);
  void run(Work& work) const override;
  const AllocationPointer memory;
};

}  // namespace emulator::runtime
