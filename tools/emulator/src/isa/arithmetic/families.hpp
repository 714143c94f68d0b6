// The parts of decode_arithmetic(). Each returns null for a statement that is not its own.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "isa/arithmetic/lanewise.hpp"

namespace emulator::isa {

Execute decode_integer(Decoder& decoder);
Execute decode_carry(Decoder& decoder);
Execute decode_bits(Decoder& decoder);
Execute decode_float(Decoder& decoder);
Execute decode_compare(Decoder& decoder);
Execute decode_convert(Decoder& decoder);
Execute decode_video(Decoder& decoder);

struct Family {
  Opcode opcode;
  Execute (*decode)(Decoder& decoder);
};

inline Execute decode_by_name(Decoder& decoder, std::span<const Family> families) {
  const auto found = std::ranges::find(families, decoder.opcode(), &Family::opcode);
  return found != families.end() ? found->decode(decoder) : nullptr;
}

// The integer of twice the width.
template <class T>
using Wide = std::conditional_t<
    std::is_signed_v<T>,
    std::conditional_t<sizeof(T) == 2, s32, std::conditional_t<sizeof(T) == 4, s64, s128>>,
    std::conditional_t<sizeof(T) == 2, u32, std::conditional_t<sizeof(T) == 4, u64, u128>>>;

template <class T>
Wide<T> multiply_wide(T a, T b) {
  return static_cast<Wide<T>>(a) * static_cast<Wide<T>>(b);
}

template <class T>
T multiply_high(T a, T b) {
  return static_cast<T>(multiply_wide(a, b) >> bits_in<T>);
}

// The nearest value that an integer of this many bits can hold.
template <class T>
T saturate(T value, unsigned bits, bool is_signed) {
  const T limit = T{1} << (is_signed ? bits - 1 : bits);
  return std::clamp<T>(value, is_signed ? -limit : 0, limit - 1);
}

// The `index`th field of `bits` bits in `word`, extended by its sign or with zeros.
inline s64 packed_field(u64 word, unsigned index, unsigned bits, bool is_signed) {
  const u64 at_top = word << (64 - bits * (index + 1));
  return is_signed ? static_cast<s64>(at_top) >> (64 - bits)
                   : static_cast<s64>(at_top >> (64 - bits));
}

// A comparison, such as .le, is the set of the outcomes for which it holds.
enum Outcome : u8 { less = 1, equal = 2, greater = 4, unordered = 8 };

u8 take_comparison(Decoder& decoder);

template <class T>
bool holds(unsigned comparison, T a, T b) {
  return ((comparison & less) != 0 && a < b) | ((comparison & equal) != 0 && a == b) |
         ((comparison & greater) != 0 && a > b) |
         ((comparison & unordered) != 0 && !((a < b) | (a >= b)));
}

}  // namespace emulator::isa
