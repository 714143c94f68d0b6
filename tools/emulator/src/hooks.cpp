// Code compiled with -fsanitize=thread calls a hook before every load and store. The emulator
// supplies the hooks in place of ThreadSanitizer, and so sees each access with its CUDA thread.
#include "hooks.hpp"

#include "image.hpp"
#include "memory.hpp"
#include "scheduler.hpp"

namespace emulator {
namespace {

// A __device__ variable is an ordinary static one here, so kernels may touch all of those.
Region& variables() {
  static Region& region =
      *new Region{Kind::variables, image().data(), image().size(), image().size()};
  return region;
}

std::string describe(Use use, std::size_t size) {
  return (use == Use::read ? "a read of " : "a write of ") + std::to_string(size) + " bytes";
}

}  // namespace

void check_access(const void* address, std::size_t size, std::size_t alignment, Use use,
                  const void* code) {
  const Unwatched unwatched;
  const std::span<char> stack = block.thread->stack;
  if (address >= stack.data() && address < stack.data() + stack.size()) return;
  Region* region = in_image(address) ? &variables() : region_near(address);
  if (region == nullptr || !region->holds(address, size)) {
    report_stray_access(describe(use, size), address, region);
  }
  if ((reinterpret_cast<std::uintptr_t>(address) & (alignment - 1)) != 0) {
    report("a misaligned address: " + describe(use, size), {describe_here()});
  }
  (use == Use::read ? region->kernel_read : region->kernel_wrote) = true;
  races::note(*region, address, size, use, code);
}

}  // namespace emulator

using emulator::observe;
using emulator::Use;

#define ACCESS_HOOKS(size, alignment)                                                     \
  void __tsan_read##size(void* address) { observe(address, size, alignment, Use::read); } \
  void __tsan_write##size(void* address) { observe(address, size, alignment, Use::write); }

// Host code in a .cu file is instrumented too, and its own atomics must go on working.
#define UPDATE_HOOK(bits, T, name, builtin)                            \
  T __tsan_atomic##bits##_##name(T* address, T value, int /*order*/) { \
    return builtin(address, value, __ATOMIC_SEQ_CST);                  \
  }
#define EXCHANGE_HOOK(bits, T, name)                                                      \
  bool __tsan_atomic##bits##_##name(T* address, T* expected, T value, int, int) {         \
    return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST, \
                                       __ATOMIC_SEQ_CST);                                 \
  }
#define HOST_ATOMIC_HOOKS(bits, T)                                \
  T __tsan_atomic##bits##_load(const T* address, int /*order*/) { \
    return __atomic_load_n(address, __ATOMIC_SEQ_CST);            \
  }                                                               \
  UPDATE_HOOK(bits, T, store, __atomic_exchange_n)                \
  UPDATE_HOOK(bits, T, exchange, __atomic_exchange_n)             \
  UPDATE_HOOK(bits, T, fetch_add, __atomic_fetch_add)             \
  UPDATE_HOOK(bits, T, fetch_sub, __atomic_fetch_sub)             \
  EXCHANGE_HOOK(bits, T, compare_exchange_strong)                 \
  EXCHANGE_HOOK(bits, T, compare_exchange_weak)

extern "C" {

ACCESS_HOOKS(1, 1)
ACCESS_HOOKS(2, 2)
ACCESS_HOOKS(4, 4)
ACCESS_HOOKS(8, 8)
ACCESS_HOOKS(16, 8)  // the compiler uses it for a pair of doubles, too

void __tsan_read_range(void* address, std::size_t size) { observe(address, size, 1, Use::read); }
void __tsan_write_range(void* address, std::size_t size) { observe(address, size, 1, Use::write); }
void __tsan_vptr_update(void** /*address*/, void* /*value*/) {}
void __tsan_init() {}

HOST_ATOMIC_HOOKS(8, std::uint8_t)
HOST_ATOMIC_HOOKS(32, std::uint32_t)
HOST_ATOMIC_HOOKS(64, std::uint64_t)
}
