// Barriers, shuffles, votes and matches.
#pragma once

#include <device_launch_parameters.h>

#include <cstdint>
#include <cstring>

namespace emulator {

constexpr int warp_size = 32;

// The compiler may duplicate a call, so a barrier is known by its line and not by its address.
struct Site {
  const char* file;
  int line;
};

constexpr Site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  return {file, line};
}

// Waits for the block, and returns how many of its threads voted.
int barrier(bool vote, Site site);

enum class Collective : std::uint8_t { sync, shuffle, ballot, match };

// Waits for the lanes in `mask`, and returns this lane's share of the result.
std::uint64_t collective(Collective kind, unsigned mask, std::uint64_t value, int source,
                         Site site);

int lane();

template <class T>
std::uint64_t bits_of(T value) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t));
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

// `source` counts from the start of this lane's group of `width`. Outside it, a lane reads itself.
template <class T>
T shuffle(unsigned mask, T value, int source, int width, Site site) {
  const int self = lane();
  const int from = source >= 0 && source < width ? (self & -width) + source : self;
  const std::uint64_t bits = collective(Collective::shuffle, mask, bits_of(value), from, site);
  T result;
  std::memcpy(&result, &bits, sizeof result);
  return result;
}

}  // namespace emulator

#define EMULATOR_SITE ::emulator::Site site = ::emulator::here()

inline void __syncthreads(EMULATOR_SITE) { emulator::barrier(false, site); }
inline int __syncthreads_count(int vote, EMULATOR_SITE) { return emulator::barrier(vote, site); }
inline int __syncthreads_or(int vote, EMULATOR_SITE) { return emulator::barrier(vote, site) > 0; }
inline int __syncthreads_and(int vote, EMULATOR_SITE) {
  return emulator::barrier(!vote, site) == 0;
}

inline void __syncwarp(unsigned mask = ~0U, EMULATOR_SITE) {
  emulator::collective(emulator::Collective::sync, mask, 0, 0, site);
}

// Lanes never run in step here, which CUDA allows.
inline unsigned __activemask() { return 1U << emulator::lane(); }

inline unsigned __ballot_sync(unsigned mask, int vote, EMULATOR_SITE) {
  return emulator::collective(emulator::Collective::ballot, mask, vote != 0, 0, site);
}
inline int __any_sync(unsigned mask, int vote, EMULATOR_SITE) {
  return __ballot_sync(mask, vote, site) != 0;
}
inline int __all_sync(unsigned mask, int vote, EMULATOR_SITE) {
  return __ballot_sync(mask, !vote, site) == 0;
}

template <class T>
unsigned __match_any_sync(unsigned mask, T value, EMULATOR_SITE) {
  return emulator::collective(emulator::Collective::match, mask, emulator::bits_of(value), 0, site);
}
template <class T>
unsigned __match_all_sync(unsigned mask, T value, int* all_match, EMULATOR_SITE) {
  const unsigned same = __match_any_sync(mask, value, site);
  *all_match = same == __ballot_sync(mask, 1, site);
  return *all_match ? mask : 0;
}

template <class T>
T __shfl_sync(unsigned mask, T value, int source, int width = 32, EMULATOR_SITE) {
  return emulator::shuffle(mask, value, source & (width - 1), width, site);
}
template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32, EMULATOR_SITE) {
  return emulator::shuffle(mask, value, (emulator::lane() & (width - 1)) - delta, width, site);
}
template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32, EMULATOR_SITE) {
  return emulator::shuffle(mask, value, (emulator::lane() & (width - 1)) + delta, width, site);
}
template <class T>
T __shfl_xor_sync(unsigned mask, T value, int flip, int width = 32, EMULATOR_SITE) {
  // This one may also read from an earlier group, though not from a later one.
  const int self = emulator::lane();
  const int source = self ^ flip;
  return emulator::shuffle(mask, value, source <= (self | (width - 1)) ? source : self, 32, site);
}

#undef EMULATOR_SITE
