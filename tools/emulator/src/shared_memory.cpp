// Each __shared__ variable is a region of its own, so that running off one does not reach the next.
#include "shared_memory.hpp"

#include <cstring>

#include "emulator/atomics.hpp"
#include "memory.hpp"
#include "scheduler.hpp"

namespace emulator {
namespace {

std::size_t used_by_block = 0;

Region& dynamic_region() {
  static Region& region = *allocate(Kind::shared, most_shared_bytes);
  return region;
}

// Variables declared outside any function, which no block's code will pass by.
struct AtFileScope : std::vector<Region*> {};

}  // namespace

void reset_shared_memory() {
  used_by_block = block.grid->dynamic_shared_bytes;
  Region& dynamic = dynamic_region();
  dynamic.size = used_by_block;
  std::memset(dynamic.begin, poison_byte, dynamic.size);
  for (Region* region : forever<AtFileScope>()) {
    std::memset(region->begin, poison_byte, region->size);
  }
}

void* dynamic_shared_memory() {
  const Unwatched unwatched;
  return dynamic_region().begin;
}

void* shared_memory(SharedSlot& slot, std::size_t bytes, const char* name) {
  const Unwatched unwatched;
  if (slot.memory == nullptr) {
    Region* region = allocate(Kind::shared, bytes);
    region->name = name;
    slot.memory = region->begin;
    if (!in_kernel) forever<AtFileScope>().push_back(region);
  }
  if (in_kernel && slot.block != block.serial) {
    slot.block = block.serial;
    std::memset(slot.memory, poison_byte, bytes);
    // A GPU refuses such a launch outright. Here the size is known only once the kernel says it.
    used_by_block += bytes;
    if (used_by_block > block.grid->shared_limit) abandon_grid();
  }
  return slot.memory;
}

bool is_shared(const void* address) {
  const Unwatched unwatched;
  const Region* region = region_near(address);
  return region != nullptr && region->kind == Kind::shared;
}

}  // namespace emulator
