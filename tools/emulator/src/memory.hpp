// The device's memory. Each allocation is a mapping of its own between two wide, unmapped guards,
// and its pages are closed whenever the host has no business there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "faults.hpp"
#include "races.hpp"

namespace emulator {

enum class Kind : std::uint8_t { device, managed, pinned, library, shared, variables };

constexpr int poison_byte = 0xff;  // NaN as a float, -1 as an integer

struct Region {
  Kind kind;
  char* begin;
  std::size_t size;
  std::size_t capacity;        // in whole pages
  const char* name = nullptr;  // of a shared variable
  CallStack allocated_at{};
  bool freed = false;
  int protection = 0;
  bool kernel_read = false;  // since the last synchronize; known in checking mode only
  bool kernel_wrote = false;
  races::Shadow shadow{};

  [[nodiscard]] bool holds(const void* address, std::size_t bytes) const {
    const std::size_t offset = static_cast<const char*>(address) - begin;
    return !freed && offset <= size && bytes <= size - offset;
  }
};

// Returns null if the device is full. The memory is poisoned.
Region* allocate(Kind kind, std::size_t size);
void release(Region& region);
std::size_t free_bytes();

// The region that the address is in, or in the guards of; or null.
Region* region_near(const void* address);

// "4000 bytes of device memory"
std::string describe(const Region& region);

// Reports an access that `region`, which may be null, does not hold.
[[noreturn]] void report_stray_access(const std::string& access, const void* address,
                                      const Region* region);

// Between these two, which nest, the host may touch all memory: it is doing the device's work.
void open_memory();
void close_memory();

// Opens one region, or none, for a copy.
class Opened {
 public:
  explicit Opened(Region* region);
  Opened(const Opened&) = delete;
  Opened& operator=(const Opened&) = delete;
  ~Opened();

 private:
  Region* region_;
};

// Work is done as soon as it is asked for, but counts as unfinished until the host has waited.
void note_launch();
void synchronize();

void catch_page_faults();

}  // namespace emulator
