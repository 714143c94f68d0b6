#include "emulator/atomics.hpp"

#include <cstring>

#include "hooks.hpp"

namespace emulator {

void atomic_load(const void* address, void* value, std::size_t size) {
  observe(address, size, size, Use::atomic);
  std::memcpy(value, address, size);
}

void atomic_store(void* address, const void* value, std::size_t size) {
  const bool unchanged = std::memcmp(address, value, size) == 0;
  std::memcpy(address, value, size);
  if (unchanged) yield();  // the thread may be spinning until another one changes it
}

void fence() {
  const Unwatched unwatched;
  if (settings().checking) races::fence();
}

}  // namespace emulator
