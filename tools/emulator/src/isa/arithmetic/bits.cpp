// Logic, shifts, and the instructions that count, find and move bits.
#include <array>
#include <bit>
#include <functional>

#include "isa/arithmetic/families.hpp"

namespace emulator::isa {
namespace {

constexpr u32 not_found = ~u32{0};

template <class Logic, class T>
T combine(T a, T b) {
  return Logic{}(a, b);
}

template <class T>
T invert(T a) {
  return ~a;
}

template <class T>
T is_zero(T a) {
  return a == 0;
}

template <class Logic>
void combine_predicates(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Mask result = Logic{}(warp.predicate(instruction.in[0]), warp.predicate(instruction.in[1]));
  warp.set_predicate(instruction.out[0], result, lanes);
}

void invert_predicate(Warp& warp, const Instruction& instruction, Mask lanes) {
  warp.set_predicate(instruction.out[0], ~warp.predicate(instruction.in[0]), lanes);
}

// Bit 4a + 2b + c of the table is the result for the bits a, b and c.
u32 look_up(u32 a, u32 b, u32 c, u32 table) {
  const auto choose = [](u32 which, u32 one, u32 zero) { return (which & one) | (~which & zero); };
  const auto entry = [&](unsigned index) { return -(table >> index & 1); };
  const auto by_c = [&](unsigned index) { return choose(c, entry(index + 1), entry(index)); };
  return choose(a, choose(b, by_c(6), by_c(4)), choose(b, by_c(2), by_c(0)));
}

// lop3.and d|p, a, b, c, table, q also gives p = (d != 0) and q.
template <class Logic>
void look_up_and_test(Warp& warp, const Instruction& instruction, Mask lanes) {
  Lanewise<look_up>::vectorized(warp, instruction, lanes);
  const u32* results = warp.read<u32>(instruction.out[0]);
  const Mask nonzero = lanes_where([&](unsigned lane) { return results[lane] != 0; });
  warp.set_predicate(instruction.out[1], Logic{}(nonzero, warp.predicate(instruction.in[4])),
                     lanes);
}

// Unlike C++, PTX defines shifts by the type's width and more.
template <class T>
T shift_left(T a, u32 count) {
  const Stored<T> wide_count = count;
  const T shifted = a << (wide_count % bits_in<T>);
  return wide_count < bits_in<T> ? shifted : 0;
}

template <class T>
T shift_right(T a, u32 count) {
  const T shifted = a >> std::min(count, bits_in<T> - 1);
  return std::is_signed_v<T> || count < bits_in<T> ? shifted : 0;
}

// Whether a count of 32 or more stands for 32 (.clamp), or for its remainder (.wrap).
struct CountMode {
  bool clamp;
  u32 operator()(u32 count) const { return clamp ? std::min(count, 32U) : count % 32; }
};

u32 funnel_left(CountMode limit, u32 low, u32 high, u32 count) {
  return shift_left(high, limit(count)) | shift_right(low, 32 - limit(count));
}

u32 funnel_right(CountMode limit, u32 low, u32 high, u32 count) {
  return shift_left(high, 32 - limit(count)) | shift_right(low, limit(count));
}

template <class T>
T low_bits(u32 count) {
  return ~shift_left(~T{0}, count);
}

u32 bit_mask(CountMode limit, u32 position, u32 length) {
  return shift_left(low_bits<u32>(limit(length)), limit(position));
}

// The manual allows positions and lengths up to 255. Beyond that, the two widths differ on a GPU.
template <class T>
u32 field_bound(u32 value) {
  return sizeof(T) == 4 ? value & 0xff : value;
}

template <class T>
T extract_field(T a, u32 position, u32 length) {
  length = field_bound<T>(length);
  if (length == 0) return 0;
  const T field = shift_right(a, field_bound<T>(position));
  const u32 unused = bits_in<T> - std::min(length, bits_in<T>);
  return static_cast<T>(static_cast<std::make_unsigned_t<T>>(field) << unused) >> unused;
}

template <class T>
T extend_field(CountMode limit, T a, u32 length) {
  return extract_field(a, 0, limit(length));
}

template <class T>
T insert_field(T field, T into, u32 position, u32 length) {
  const T mask = shift_left(low_bits<T>(field_bound<T>(length)), field_bound<T>(position));
  return (into & ~mask) | (shift_left(field, field_bound<T>(position)) & mask);
}

template <class T>
u32 count_ones(T a) {
  return std::popcount(a);
}

template <class T>
u32 count_leading_zeros(T a) {
  return std::countl_zero(a);
}

// The highest bit that differs from the sign, or the shift that would take it to the top.
template <class T, bool as_shift>
u32 find_highest(T a) {
  const std::make_unsigned_t<T> bits = std::cmp_less(a, 0) ? ~a : a;
  if (bits == 0) return not_found;
  return as_shift ? std::countl_zero(bits) : std::bit_width(bits) - 1;
}

// The position of the nth set bit, counting from `base`, and downwards if n is negative.
u32 find_nth_set(u32 mask, u32 base, s32 n) {
  if (n == 0) return (shift_right(mask, base) & 1) != 0 ? base : not_found;
  const int step = n > 0 ? 1 : -1;
  for (u32 position = base; position < 32; position += step) {
    if ((mask >> position & 1) != 0) n -= step;
    if (n == 0) return position;
  }
  return not_found;
}

template <class T>
T reverse_bits(T a) {
  T mask = ~T{0};
#pragma GCC unroll 6
  for (unsigned width = bits_in<T> / 2; width > 0; width /= 2) {
    mask ^= mask << width;
    a = (a >> width & mask) | (a & mask) << width;
  }
  return a;
}

// Each hexadecimal digit of `selector` picks one of the 8 bytes. Its top bit asks for the sign.
u32 permute(u32 low, u32 high, u32 selector) {
  const auto pick = [&](unsigned index) {
    const u32 digit = selector >> 4 * index;
    const u32 byte = ((digit & 4) != 0 ? high : low) >> 8 * (digit & 3) & 0xff;
    return ((digit & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * index;
  };
  return pick(0) | pick(1) | pick(2) | pick(3);
}

// prmt's named modes choose among four fixed selectors.
using Selectors = std::array<u16, 4>;

u32 permute_by_mode(Selectors selectors, u32 low, u32 high, u32 choice) {
  return permute(low, high, selectors[choice % 4]);
}

using Words = Types<u32, u64>;
using WordsOfEitherSign = Types<u32, u64, s32, s64>;

template <class Logic>
Execute decode_logic(Decoder& d) {
  const Type type = d.take_type();
  if (type == Type::pred) {
    bind_operands(d, type, {type, type});
    return combine_predicates<Logic>;
  }
  return for_type(Unsigned{}, type, [&]<class T>() { return vectorized<combine<Logic, T>>(d); });
}

Execute decode_not(Decoder& d) {
  const Type type = d.take_type();
  if (type == Type::pred) {
    bind_operands(d, type, {type});
    return invert_predicate;
  }
  return for_type(Unsigned{}, type, [&]<class T>() { return vectorized<invert<T>>(d); });
}

Execute decode_cnot(Decoder& d) {
  return for_type(Unsigned{}, d.take_type(), [&]<class T>() { return scalar<is_zero<T>>(d); });
}

Execute decode_lop3(Decoder& d) {
  require_one_of(d, {"b32"});
  const std::optional<unsigned> logic = d.take_one_of({"and", "or"});
  if (!logic) return vectorized<look_up>(d);
  d.output(d.operand(0).parts.at(0), Type::b32);
  d.output(d.operand(0).parts.at(1), Type::pred);
  for (std::size_t index = 1; index <= 4; ++index) d.input(index, Type::b32);
  d.input(5, Type::pred);
  return *logic == 0 ? look_up_and_test<std::bit_and<>> : look_up_and_test<std::bit_or<>>;
}

Execute decode_shl(Decoder& d) {
  return for_type(Unsigned{}, d.take_type(),
                  [&]<class T>() { return vectorized<shift_left<T>>(d); });
}

Execute decode_shr(Decoder& d) {
  return for_type(Integers{}, d.take_type(),
                  [&]<class T>() { return vectorized<shift_right<T>>(d); });
}

void take_count_mode(Decoder& d) {
  set_settings(d, CountMode{.clamp = require_one_of(d, {"wrap", "clamp"}) == 1});
}

Execute decode_shf(Decoder& d) {
  require_one_of(d, {"b32"});
  take_count_mode(d);
  const bool left = require_one_of(d, {"l", "r"}) == 0;
  return left ? vectorized<funnel_left>(d) : vectorized<funnel_right>(d);
}

Execute decode_bmsk(Decoder& d) {
  require_one_of(d, {"b32"});
  take_count_mode(d);
  return scalar<bit_mask>(d);
}

Execute decode_szext(Decoder& d) {
  take_count_mode(d);
  return for_type(Types<u32, s32>{}, d.take_type(),
                  [&]<class T>() { return scalar<extend_field<T>>(d); });
}

Execute decode_bfe(Decoder& d) {
  return for_type(WordsOfEitherSign{}, d.take_type(),
                  [&]<class T>() { return vectorized<extract_field<T>>(d); });
}

Execute decode_bfi(Decoder& d) {
  return for_type(Words{}, d.take_type(),
                  [&]<class T>() { return vectorized<insert_field<T>>(d); });
}

Execute decode_popc(Decoder& d) {
  return for_type(Words{}, d.take_type(), [&]<class T>() { return scalar<count_ones<T>>(d); });
}

Execute decode_clz(Decoder& d) {
  return for_type(Words{}, d.take_type(),
                  [&]<class T>() { return scalar<count_leading_zeros<T>>(d); });
}

Execute decode_bfind(Decoder& d) {
  const bool as_shift = d.take("shiftamt");
  return for_type(WordsOfEitherSign{}, d.take_type(), [&]<class T>() {
    return as_shift ? scalar<find_highest<T, true>>(d) : scalar<find_highest<T, false>>(d);
  });
}

Execute decode_fns(Decoder& d) {
  require_one_of(d, {"b32"});
  return scalar<find_nth_set>(d);
}

Execute decode_brev(Decoder& d) {
  return for_type(Words{}, d.take_type(),
                  [&]<class T>() { return vectorized<reverse_bits<T>>(d); });
}

Execute decode_prmt(Decoder& d) {
  constexpr Selectors modes[] = {
      {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  require_one_of(d, {"b32"});
  const std::optional<unsigned> mode = d.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  if (!mode) return vectorized<permute>(d);
  set_settings(d, modes[*mode]);
  return scalar<permute_by_mode>(d);
}

constexpr Family families[] = {{Opcode::and_, decode_logic<std::bit_and<>>},
                               {Opcode::or_, decode_logic<std::bit_or<>>},
                               {Opcode::xor_, decode_logic<std::bit_xor<>>},
                               {Opcode::not_, decode_not},
                               {Opcode::cnot, decode_cnot},
                               {Opcode::lop3, decode_lop3},
                               {Opcode::shl, decode_shl},
                               {Opcode::shr, decode_shr},
                               {Opcode::shf, decode_shf},
                               {Opcode::bmsk, decode_bmsk},
                               {Opcode::szext, decode_szext},
                               {Opcode::bfe, decode_bfe},
                               {Opcode::bfi, decode_bfi},
                               {Opcode::popc, decode_popc},
                               {Opcode::clz, decode_clz},
                               {Opcode::bfind, decode_bfind},
                               {Opcode::fns, decode_fns},
                               {Opcode::brev, decode_brev},
                               {Opcode::prmt, decode_prmt}};

}  // namespace

Execute decode_bits(Decoder& decoder) { return decode_by_name(decoder, families); }

}  // namespace emulator::isa
