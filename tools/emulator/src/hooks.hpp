#pragma once

#include "races.hpp"
#include "runtime.hpp"

namespace emulator {

void check_access(const void* address, std::size_t size, std::size_t alignment, Use use,
                  const void* code);

// Inlined, so that the return address is that of the hook which calls it.
[[gnu::always_inline]] inline void observe(const void* address, std::size_t size,
                                           std::size_t alignment, Use use) {
  if (watching.load(std::memory_order_relaxed) && in_kernel) [[unlikely]] {
    check_access(address, size, alignment, use, __builtin_return_address(0));
  }
}

}  // namespace emulator
