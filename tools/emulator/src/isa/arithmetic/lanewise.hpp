// Turns a function of one lane's values into an instruction for a whole warp.
//
// The function's signature describes the operands: its result is the first operand, and its
// parameters are the rest. A bool is a predicate. A first parameter of class type is no operand: it
// holds the instruction's settings, such as its rounding mode, which the decoder gave to
// set_settings().
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <type_traits>
#include <utility>

#include "engine/decoder.hpp"
#include "engine/warp.hpp"
#include "isa/settings.hpp"
#include "isa/small_floats.hpp"

namespace emulator::isa {

// C++ types under PTX's names.
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;
using u128 = __uint128_t;
using s128 = __int128_t;

template <class T>
constexpr unsigned bits_in = 8 * sizeof(T);

// clang-format off
template <class T> inline constexpr std::optional<Type> type_of = std::nullopt;
template <> inline constexpr std::optional<Type> type_of<bool> = Type::pred;
template <> inline constexpr std::optional<Type> type_of<u8> = Type::u8;
template <> inline constexpr std::optional<Type> type_of<u16> = Type::u16;
template <> inline constexpr std::optional<Type> type_of<u32> = Type::u32;
template <> inline constexpr std::optional<Type> type_of<u64> = Type::u64;
template <> inline constexpr std::optional<Type> type_of<s8> = Type::s8;
template <> inline constexpr std::optional<Type> type_of<s16> = Type::s16;
template <> inline constexpr std::optional<Type> type_of<s32> = Type::s32;
template <> inline constexpr std::optional<Type> type_of<s64> = Type::s64;
template <> inline constexpr std::optional<Type> type_of<Half> = Type::f16;
template <> inline constexpr std::optional<Type> type_of<Half2> = Type::f16x2;
template <> inline constexpr std::optional<Type> type_of<Bfloat> = Type::bf16;
template <> inline constexpr std::optional<Type> type_of<Bfloat2> = Type::bf16x2;
template <> inline constexpr std::optional<Type> type_of<float> = Type::f32;
template <> inline constexpr std::optional<Type> type_of<double> = Type::f64;
// clang-format on

// The unsigned type of the same size, for instructions whose result does not depend on the sign.
Type unsigned_type(Type type);

template <class... T>
struct Types {};

using Unsigned = Types<u16, u32, u64>;
using Signed = Types<s16, s32, s64>;
using Integers = Types<u16, u32, u64, s16, s32, s64>;
using Floats = Types<float, double>;
using ShortFloats = Types<Half, Bfloat>;
using ShortFloatsAndPairs = Types<Half, Half2, Bfloat, Bfloat2>;

// Calls decode<T>() with the C++ type for `type`, or returns null if that is not in the list. The
// untyped .b32 counts as .u32.
template <class... T, class Decode>
Execute for_type(Types<T...>, Type type, Decode decode) {
  if (type >= Type::b8 && type <= Type::b64) type = unsigned_type(type);
  Execute execute = nullptr;
  ((type == type_of<T> ? void(execute = decode.template operator()<T>()) : void()), ...);
  return execute;
}

// What a register holds for each lane of a T.
template <class T>
using Stored = std::conditional_t<(sizeof(T) < 4), u32, T>;

// The value of one parameter in each lane.
template <class T>
struct Source {
  Source(const Warp& warp, const Instruction& instruction, std::size_t input)
      : values(warp.read<Stored<T>>(instruction.in[input])) {}
  T operator[](unsigned lane) const { return static_cast<T>(values[lane]); }
  const Stored<T>* values;
};

template <>
struct Source<bool> {
  Source(const Warp& warp, const Instruction& instruction, std::size_t input)
      : values(warp.predicate(instruction.in[input])) {}
  bool operator[](unsigned lane) const { return (values & lane_bits[lane]) != 0; }
  Mask values;
};

template <class T>
  requires std::is_class_v<T>
struct Source<T> {
  Source(const Warp&, const Instruction& instruction, std::size_t)
      : settings(settings_of<T>(instruction)) {}
  T operator[](unsigned) const { return settings; }
  T settings;
};

// Binds all of the statement's operands. Inputs with no type are passed over.
void bind_operands(Decoder& decoder, Type result,
                   std::initializer_list<std::optional<Type>> inputs);

// Warp::write() for values of 4 or 8 bytes. It is out of line so that it is compiled only once.
void write_lanes(const Warp& warp, const Operand& out, const void* values, Mask lanes);

template <auto function>
class Lanewise;

template <class Result, class... Parameters, Result (*function)(Parameters...)>
class Lanewise<function> {
 public:
  static void bind(Decoder& decoder) {
    constexpr Type result = *type_of<Result>;  // NOLINT(bugprone-unchecked-optional-access)
    bind_operands(decoder, result, {type_of<Parameters>...});
  }

  // Computes all 32 lanes with the host's vector instructions, and keeps the active ones. The
  // function must therefore be safe to call with any values at all.
  [[gnu::flatten, gnu::noinline]] static void vectorized(Warp& warp, const Instruction& instruction,
                                                         Mask lanes) {
    const auto result_of = results(warp, instruction, std::index_sequence_for<Parameters...>{});
    const Operand& out = instruction.out[0];
    if constexpr (std::is_same_v<Result, bool>) {
      warp.set_predicate(out, lanes_where(result_of), lanes);
    } else {
      Lanes<Stored<Result>> unmasked;
      auto* to = lanes == all_lanes ? warp.lanes_of<Stored<Result>>(out) : unmasked.data();
#ifndef __clang__
#pragma GCC ivdep  // the result may be an input too, but no lane reads another's
#pragma GCC unroll 4
#endif
      for (unsigned lane = 0; lane < warp_size; ++lane) to[lane] = result_of(lane);
      if (lanes != all_lanes) write_lanes(warp, out, to, lanes);
    }
  }

  // Computes the active lanes one by one, for functions that are slow or rare.
  [[gnu::noinline]] static void scalar(Warp& warp, const Instruction& instruction, Mask lanes) {
    const auto result_of = results(warp, instruction, std::index_sequence_for<Parameters...>{});
    auto* to = warp.lanes_of<Stored<Result>>(instruction.out[0]);
    for (const unsigned lane : EachLane{lanes}) to[lane] = result_of(lane);
  }

 private:
  // A function from a lane to its result.
  template <std::size_t... index>
  static auto results(const Warp& warp, const Instruction& instruction,
                      std::index_sequence<index...>) {
    constexpr std::size_t settings = (std::is_class_v<Parameters> + ...);
    return [](Source<Parameters>... sources) {
      return [=](unsigned lane) { return static_cast<Stored<Result>>(function(sources[lane]...)); };
    }(Source<Parameters>(warp, instruction, index - settings)...);
  }
};

// Each of these binds the operands of `function`, and returns what executes it.
template <auto function>
Execute vectorized(Decoder& decoder) {
  Lanewise<function>::bind(decoder);
  return Lanewise<function>::vectorized;
}

template <auto function>
Execute scalar(Decoder& decoder) {
  Lanewise<function>::bind(decoder);
  return Lanewise<function>::scalar;
}

}  // namespace emulator::isa
