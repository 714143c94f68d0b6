// Sets of a warp's lanes, and values that have one element for each lane.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace emulator {

constexpr unsigned warp_size = 32;

using Mask = std::uint32_t;  // bit i stands for lane i
constexpr Mask all_lanes = ~Mask{0};

constexpr Mask lane_bit(unsigned lane) { return Mask{1} << lane; }
constexpr bool has_lane(Mask lanes, unsigned lane) { return (lanes >> lane & 1) != 0; }
constexpr unsigned first_lane(Mask lanes) { return std::countr_zero(lanes); }

// for (unsigned lane : EachLane{mask})
struct EachLane {
  Mask rest;
  [[nodiscard]] EachLane begin() const { return *this; }
  [[nodiscard]] static EachLane end() { return {0}; }
  unsigned operator*() const { return first_lane(rest); }
  void operator++() { rest &= rest - 1; }
  bool operator==(const EachLane&) const = default;
};

template <class T>
using Lanes = std::array<T, warp_size>;

// lane_bit() as a table, which lets the compiler vectorize loops that test or build a mask.
inline constexpr Lanes<Mask> lane_bits = [] {
  Lanes<Mask> bits{};
  for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

// The lanes whose values are negative.
inline Mask sign_bits(const Lanes<std::int32_t>& values) {
  Mask signs = 0;
#ifdef __AVX512DQ__
  for (unsigned lane = 0; lane < warp_size; lane += 16) {
    signs |= Mask{_mm512_movepi32_mask(_mm512_loadu_si512(&values[lane]))} << lane;
  }
#elif defined(__AVX2__)
  for (unsigned lane = 0; lane < warp_size; lane += 8) {
    const __m256 part = _mm256_loadu_ps(reinterpret_cast<const float*>(&values[lane]));
    signs |= static_cast<Mask>(_mm256_movemask_ps(part)) << lane;
  }
#else
  for (unsigned lane = 0; lane < warp_size; ++lane) signs |= lane_bits[lane] & values[lane] >> 31;
#endif
  return signs;
}

// The lanes for which test(lane) holds.
template <class Test>
[[gnu::always_inline]] inline Mask lanes_where(Test test) {
  Lanes<std::int32_t> holds;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    holds[lane] = -static_cast<std::int32_t>(test(lane));
  return sign_bits(holds);
}

// The lanes whose value is not `first` plus their distance. T has 4 or 8 bytes.
template <class T>
[[gnu::always_inline]] inline Mask lanes_that_differ(const T* values, T first,
                                                     const Lanes<std::int32_t>& distance) {
#ifdef __AVX512F__
  Mask differ = 0;
#pragma GCC unroll 4
  for (unsigned lane = 0; lane < warp_size; lane += 64 / sizeof(T)) {
    const __m512i held = _mm512_loadu_si512(values + lane);
    if constexpr (sizeof(T) == 4) {
      const __m512i expected =
          _mm512_add_epi32(_mm512_set1_epi32(first), _mm512_loadu_si512(&distance[lane]));
      differ |= Mask{_mm512_cmpneq_epi32_mask(held, expected)} << lane;
    } else {
      const __m512i wide = _mm512_maskz_cvtepi32_epi64(
          0xff, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&distance[lane])));
      differ |=
          Mask{_mm512_cmpneq_epi64_mask(held, _mm512_add_epi64(_mm512_set1_epi64(first), wide))}
          << lane;
    }
  }
  return differ;
#else
  return lanes_where(
      [&](unsigned lane) { return values[lane] != static_cast<T>(first + distance[lane]); });
#endif
}

// Copies the elements of `lanes`, and leaves the others as they are. T has 4 or 8 bytes.
template <class T>
[[gnu::always_inline]] inline void copy_lanes(T* __restrict to, const T* __restrict from,
                                              Mask lanes) {
  if (lanes == all_lanes) {
    std::memcpy(to, from, warp_size * sizeof(T));
    return;
  }
#ifdef __AVX512F__
#pragma GCC unroll 4
  for (unsigned lane = 0; lane < warp_size; lane += 64 / sizeof(T)) {
    const __m512i held = _mm512_loadu_si512(to + lane), given = _mm512_loadu_si512(from + lane);
    _mm512_storeu_si512(to + lane, sizeof(T) == 4
                                       ? _mm512_mask_mov_epi32(held, lanes >> lane, given)
                                       : _mm512_mask_mov_epi64(held, lanes >> lane, given));
  }
#else
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  auto* old_bits = reinterpret_cast<Bits*>(to);
  const auto* new_bits = reinterpret_cast<const Bits*>(from);
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const Bits take = -static_cast<Bits>((lanes & lane_bits[lane]) != 0);
    old_bits[lane] = (new_bits[lane] & take) | (old_bits[lane] & ~take);
  }
#endif
}

}  // namespace emulator
