// Copies and memsets of every shape, each as a box of rows.
#pragma once

#include "engine/memory.hpp"
#include "runtime/work.hpp"

namespace emulator::runtime {

// Where a box lies in memory.
struct Box {
  std::uint64_t address = 0;
  std::size_t pitch = 0;         // from one row to the next
  std::size_t slice_rows = 1;    // from one slice to the next
  AllocationPointer allocation;  // null for pageable host memory

  [[nodiscard]] std::uint64_t row(std::size_t y, std::size_t z) const {
    return address + (z * slice_rows + y) * pitch;
  }
  // One slice of a box of this size.
  [[nodiscard]] Rows slice(std::size_t z, cudaExtent extent) const {
    return {allocation.get(),
            {allocation ? allocation->index_of(row(0, z)) : row(0, z), extent.width},
            extent.height,
            pitch};
  }
  [[nodiscard]] bool is_device_only() const { return allocation && !allocation->host_can_reach(); }
  [[nodiscard]] bool is_host_only() const {
    return allocation == nullptr ||
           (allocation->host_can_reach() && allocation->kind != MemoryKind::managed);
  }
};

inline bool is_empty(cudaExtent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

// In all of these an extent's width, and a position's x, count bytes.
Box linear_box(const void* pointer, std::size_t pitch = 0, std::size_t slice_rows = 1);
Box array_box(cudaArray_const_t handle, cudaPos position, cudaExtent extent);
Box symbol_box(const void* symbol, std::size_t offset, std::size_t bytes);

// Finds the box's allocation. Fails the call unless the box is inside it, or in the host's memory.
void resolve(Box& box, cudaExtent extent, const char* role,
             const char* size_fix = "give the size in bytes, and no more than was allocated");
// A graph, or a stream that had stalled, may come to memory that has been freed since. That is a
// fault of the work.
bool is_usable(Work& work, const Box& box);

// The constructors fail the call if the box is not inside its memory.
struct CopyCommand : BriefCommand {
  CopyCommand(Box to, Box from, cudaExtent extent, cudaMemcpyKind direction);
  void run(Work& work) const override;

  Box to;
  Box from;
  cudaExtent extent;
  cudaMemcpyKind direction;
  cudaMemcpy3DParms parameters{};  // as a graph's node gives them back
  std::vector<std::byte> staged;   // pageable memory's bytes, if the copy could not start at once
};
using CopyPointer = std::shared_ptr<CopyCommand>;

CopyPointer make_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction);
CopyPointer make_copy(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                      std::size_t width, std::size_t height, cudaMemcpyKind direction);
CopyPointer make_copy(const cudaMemcpy3DParms& parameters);
CopyPointer make_copy_to_symbol(const void* symbol, const void* from, std::size_t bytes,
                                std::size_t offset, cudaMemcpyKind direction);
CopyPointer make_copy_from_symbol(void* to, const void* symbol, std::size_t bytes,
                                  std::size_t offset, cudaMemcpyKind direction);

// These make the copy, and hold the host up for as long as cudaMemcpy and cudaMemcpyAsync do.
void copy_now(const CopyPointer& copy);
void copy_async(const CopyPointer& copy, cudaStream_t stream);

// Fills a box with a pattern, which is repeated along each row.
struct SetCommand : BriefCommand {
  SetCommand(Box to, cudaExtent extent, std::vector<std::byte> pattern);
  void run(Work& work) const override;
  [[nodiscard]] cudaMemsetParams node_parameters() const;

  Box to;
  cudaExtent extent;
  std::vector<std::byte> pattern;
};

std::shared_ptr<SetCommand> make_set(cudaPitchedPtr to, int value, cudaExtent extent);
std::shared_ptr<SetCommand> make_set(const cudaMemsetParams& parameters);

}  // namespace emulator::runtime
