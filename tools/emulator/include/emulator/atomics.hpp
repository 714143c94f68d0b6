// Atomics, fences, and loads and stores with cache hints. One thread runs at a time, so an atomic
// is an ordinary update that the race checker is told about.
#pragma once

#include <cmath>
#include <cstddef>
#include <type_traits>

namespace emulator {

void atomic_load(const void* address, void* value, std::size_t size);
void atomic_store(void* address, const void* value, std::size_t size);
bool is_shared(const void* address);
void fence();
void yield();

// Inlined, so that a report names the caller's line.
#define EMULATOR_INLINE [[gnu::always_inline]] inline

template <class T, class Update>
EMULATOR_INLINE T atomically(T* address, Update update) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "atomics work on 32 and 64 bits");
  T old;
  atomic_load(address, &old, sizeof(T));
  const T updated = update(old);
  atomic_store(address, &updated, sizeof(T));
  return old;
}

inline float flush_subnormal(float value) {
  return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0f, value) : value;
}

}  // namespace emulator

#define EMULATOR_ATOMIC(name, T, updated)                                                       \
  EMULATOR_INLINE T name(T* address, T value) {                                                 \
    return emulator::atomically(address, [=]([[maybe_unused]] T old) -> T { return updated; }); \
  }

#define EMULATOR_INTEGER_ATOMICS(T)                                                             \
  EMULATOR_ATOMIC(atomicAdd, T, old + value)                                                    \
  EMULATOR_ATOMIC(atomicExch, T, value)                                                         \
  EMULATOR_ATOMIC(atomicMin, T, value < old ? value : old)                                      \
  EMULATOR_ATOMIC(atomicMax, T, value > old ? value : old)                                      \
  EMULATOR_ATOMIC(atomicAnd, T, (old & value))                                                  \
  EMULATOR_ATOMIC(atomicOr, T, old | value)                                                     \
  EMULATOR_ATOMIC(atomicXor, T, old ^ value)                                                    \
  EMULATOR_INLINE T atomicCAS(T* address, T expected, T value) {                                \
    return emulator::atomically(address, [=](T old) { return old == expected ? value : old; }); \
  }

// These are the types that CUDA has them for: an atomicAdd on a long fails here as it does there.
EMULATOR_INTEGER_ATOMICS(int)
EMULATOR_INTEGER_ATOMICS(unsigned)
EMULATOR_INTEGER_ATOMICS(unsigned long long)
EMULATOR_ATOMIC(atomicMin, long long, value < old ? value : old)
EMULATOR_ATOMIC(atomicMax, long long, value > old ? value : old)
EMULATOR_ATOMIC(atomicSub, int, old - value)
EMULATOR_ATOMIC(atomicSub, unsigned, old - value)
EMULATOR_ATOMIC(atomicInc, unsigned, old >= value ? 0 : old + 1)
EMULATOR_ATOMIC(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
EMULATOR_ATOMIC(atomicExch, float, value)
EMULATOR_ATOMIC(atomicAdd, double, old + value)

// In global memory, the hardware's float addition flushes subnormals to zero.
EMULATOR_INLINE float atomicAdd(float* address, float value) {
  using emulator::flush_subnormal;
  const bool shared = emulator::is_shared(address);
  return emulator::atomically(address, [=](float old) {
    return shared ? old + value : flush_subnormal(flush_subnormal(old) + flush_subnormal(value));
  });
}

inline void __threadfence() { emulator::fence(); }
inline void __threadfence_block() { emulator::fence(); }
inline void __threadfence_system() { emulator::fence(); }
inline void __nanosleep(unsigned /*nanoseconds*/) { emulator::yield(); }

template <class T>
EMULATOR_INLINE T __ldg(const T* address) {
  return *address;
}
template <class T>
EMULATOR_INLINE T __ldcg(const T* address) {
  return *address;
}
template <class T>
EMULATOR_INLINE T __ldcs(const T* address) {
  return *address;
}
template <class T>
EMULATOR_INLINE void __stcs(T* address, std::type_identity_t<T> value) {
  *address = value;
}

#undef EMULATOR_INTEGER_ATOMICS
#undef EMULATOR_ATOMIC
#undef EMULATOR_INLINE
