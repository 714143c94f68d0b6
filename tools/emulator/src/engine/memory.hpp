// Global memory: every allocation that a kernel can reach.
//
// Addresses are never used twice, and allocations lie far apart, so a stray pointer can be traced
// to the allocation that it came from. Device addresses are not mapped in the process, so the host
// faults if it follows one. Pinned and managed memory is mapped twice, at `address` for the program
// and at `data` for the emulator, so the program's view can be protected at any time.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>

#include "engine/host_arena.hpp"
#include "engine/lazy_fill.hpp"
#include "engine/region.hpp"
#include "report/origin.hpp"

namespace emulator {

struct Observers;

enum class MemoryKind : std::uint8_t {
  device,
  managed,
  pinned,
  registered,  // the program's own pages, after cudaHostRegister; `data` is `address`
  heap         // from malloc or new in a kernel
};

// New memory holds this in every byte, which reads as NaN or -1.
constexpr unsigned char unset_byte = 0xff;
// The emulator does not see the host's writes, so new pinned and managed memory holds a pattern
// that can be told from any real value instead. It reads as NaN too.
constexpr std::uint64_t unset_pattern = 0xfffbad5e'fffbad17;

// The object outlives its memory for a while, so that a report can describe what was freed.
struct Allocation : Region, std::enable_shared_from_this<Allocation> {
  MemoryKind kind = MemoryKind::device;
  std::uint64_t allocated_size = 0;
  bool freed = false;
  bool is_variable = false;  // __device__, __constant__ or __managed__, or the emulator's own
  unsigned flags = 0;        // as given to the call that made it
  Origin allocated_at;
  Origin freed_at;
  std::uint64_t shadow_version = 0;  // goes up when what an observer knows of its bytes changes

  [[nodiscard]] bool host_can_reach() const {
    return kind != MemoryKind::device && kind != MemoryKind::heap;
  }

  // For all but a kernel's own accesses. The range is of indices into `data`.
  const std::byte* bytes_to_read(Range bytes);
  std::byte* bytes_to_write(Range bytes);  // all of which the caller must write
  void fill(Range bytes, unsigned char value);

  std::unique_ptr<LazyFill> first_value;  // what `lazy` points to
  unsigned char first_byte = unset_byte;  // that value, in device memory
};

using AllocationPointer = std::shared_ptr<Allocation>;

// Null unless the region is in global or constant memory.
inline Allocation* as_allocation(const Region& region) {
  const bool is_one = region.space == ptx::Space::global || region.space == ptx::Space::constant;
  return is_one ? static_cast<Allocation*>(const_cast<Region*>(&region)) : nullptr;
}

class Memory {
 public:
  // The device has the card's memory, or half the host's if that is less.
  Memory(const Observers& observers, std::uint64_t cards_bytes);

  // Null if the device has not that much free. The address is a multiple of 512.
  Allocation* allocate(MemoryKind kind, std::uint64_t bytes, const Origin& origin);
  // A variable starts as zeros, which count as written.
  Allocation& allocate_variable(MemoryKind kind, ptx::Space space, std::uint64_t bytes,
                                std::string name);
  Allocation& register_host_memory(void* pointer, std::uint64_t bytes, const Origin& origin);
  void release(Allocation& allocation, const Origin& origin);

  // The live allocation that holds this address, or null.
  [[nodiscard]] Allocation* find(std::uint64_t address) const;
  // The allocation, live or freed, that holds this address or lies close to it, or null.
  [[nodiscard]] Allocation* nearest(std::uint64_t address) const;
  // Whether the address is among those that device memory has been given, live or not.
  [[nodiscard]] bool is_on_device(std::uint64_t address) const;
  // By address, with the freed ones that are still remembered.
  [[nodiscard]] const std::map<std::uint64_t, AllocationPointer>& all() const { return all_; }

  // Forgets all but the last few thousand freed allocations. No block may be running.
  void forget_old();
  // Goes up when that makes pointers to them dangle.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }

  [[nodiscard]] std::uint64_t total_bytes() const { return total_bytes_; }
  [[nodiscard]] std::uint64_t free_bytes() const {
    return total_bytes_ - std::min(used_bytes_, total_bytes_);
  }
  [[nodiscard]] std::uint64_t heap_bytes_in_use() const { return heap_bytes_; }

 private:
  bool place(Allocation& allocation);
  bool place_on_device(Allocation& allocation);
  bool place_on_host(Allocation& allocation);
  Allocation& add(const AllocationPointer& allocation);

  const Observers& observers_;
  std::uint64_t total_bytes_;
  std::uint64_t used_bytes_ = 0;
  std::uint64_t heap_bytes_ = 0;
  std::uint64_t next_device_address_;
  std::uint64_t generation_ = 0;
  HostArena host_arena_;
  std::map<std::uint64_t, AllocationPointer> all_;
  std::deque<AllocationPointer> freed_;  // the oldest first
};

}  // namespace emulator
