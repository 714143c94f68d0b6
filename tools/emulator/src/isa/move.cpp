// mov, which also packs and unpacks vectors, and the conversions between state spaces.
#include "engine/addresses.hpp"
#include "engine/grid.hpp"
#include "engine/machine.hpp"
#include "isa/isa.hpp"
#include "isa/memory_modifiers.hpp"

namespace emulator::isa {
namespace {

using std::uint32_t, std::uint64_t;

template <class T>
void move(Warp& warp, const Instruction& instruction, Mask lanes) {
  Lanes<T> values;  // the source may be the target
  std::memcpy(values.data(), warp.read<T>(instruction.in[0]), sizeof values);
  warp.write(instruction.out[0], values.data(), lanes);
}

void move_predicate(Warp& warp, const Instruction& instruction, Mask lanes) {
  warp.set_predicate(instruction.out[0], warp.predicate(instruction.in[0]), lanes);
}

// For these two, `flags` holds the bits of each element.
template <class T>
void pack(Warp& warp, const Instruction& instruction, Mask lanes) {
  const uint32_t element_mask = UINT32_MAX >> (32 - instruction.flags);
  Lanes<T> whole{};
  unsigned shift = 0;
  for (const Operand& source : instruction.in) {
    const auto* element = warp.read<uint32_t>(source);
    for (unsigned lane = 0; lane < warp_size; ++lane)
      whole[lane] |= T{element[lane] & element_mask} << shift;
    shift += instruction.flags;
  }
  warp.write(instruction.out[0], whole.data(), lanes);
}

template <class T>
void unpack(Warp& warp, const Instruction& instruction, Mask lanes) {
  const uint32_t element_mask = UINT32_MAX >> (32 - instruction.flags);
  const T* whole = warp.read<T>(instruction.in[0]);
  unsigned shift = 0;
  for (const Operand& target : instruction.out) {
    Lanes<uint32_t> element;
    for (unsigned lane = 0; lane < warp_size; ++lane)
      element[lane] = whole[lane] >> shift & element_mask;
    warp.write(target, element.data(), lanes);
    shift += instruction.flags;
  }
}

// A mov of 128 bits, which each side holds in two registers or in four.
void regroup(Warp& warp, const Instruction& instruction, Mask lanes) {
  for (const unsigned lane : EachLane{lanes}) {
    __uint128_t whole = 0;
    for (std::size_t i = instruction.in.size(); i-- > 0;)
      whole = whole << 8 * instruction.in[i].width | warp.value(instruction.in[i], lane);
    for (const Operand& target : instruction.out) {
      warp.set_value(target, lane, static_cast<uint64_t>(whole));
      whole >>= 8 * target.width;
    }
  }
}

// An address that is not in the space keeps its window, so that a later access can be explained.
template <bool to_generic>
void convert_address(Warp& warp, const Instruction& instruction, Mask lanes) {
  const uint64_t window = window_of(instruction.memory.space, warp.block.grid.serial);
  const auto* from = warp.read<uint64_t>(instruction.in[0]);
  Lanes<uint64_t> to;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const bool is_near_window = from[lane] - window + (uint64_t{1} << 36) < uint64_t{1} << 37;
    to[lane] = to_generic ? from[lane] + window : is_near_window ? from[lane] - window : from[lane];
  }
  warp.write(instruction.out[0], to.data(), lanes);
}

void is_in_space(Warp& warp, const Instruction& instruction, Mask lanes) {
  Mask inside = 0;
  for (const unsigned lane : EachLane{lanes}) {
    const uint64_t address = warp.value(instruction.in[0], lane);
    Space space = space_of(address);
    if (space == Space::global) {
      if (const Allocation* allocation = warp.block.grid.machine.memory.find(address))
        space = allocation->space;
    }
    if (space == instruction.memory.space) inside |= lane_bit(lane);
  }
  warp.set_predicate(instruction.out[0], inside, lanes);
}

// The decoder reads %tid.x and its like into a temporary. A plain mov can do without it.
Execute read_special_register_directly(Decoder& decoder) {
  const Instruction read = decoder.before.back();
  decoder.before.clear();
  decoder.instruction.in.clear();
  decoder.instruction.flags = read.flags;
  decoder.instruction.dependence = read.dependence;
  decoder.instruction.axis = read.axis;
  return read.execute;
}

Execute decode_regrouping(Decoder& decoder) {
  const auto type_of = [&](std::size_t index) {
    const std::size_t parts = decoder.operand(index).parts.size();
    return parts == 0 ? Type::b128 : parts == 2 ? Type::b64 : Type::b32;
  };
  decoder.output(0, type_of(0));
  decoder.input(1, type_of(1));
  return regroup;
}

Execute decode_mov(Decoder& decoder) {
  const Type type = decoder.take_type();
  if (type == Type::b128) return decode_regrouping(decoder);
  const bool is_wide = ptx::size_of(type) == 8;
  const std::size_t unpacked = decoder.operand(0).parts.size();
  const std::size_t packed = decoder.operand(1).parts.size();
  const std::size_t elements = std::max(unpacked, packed);
  if (elements == 3 || elements > 4 || (unpacked > 1 && packed > 1)) throw UnsupportedForm{};
  decoder.output(0, unpacked > 1 ? Type::b32 : type);
  decoder.input(1, packed > 1 ? Type::b32 : type);
  if (type == Type::pred) return move_predicate;
  if (elements == 0 && decoder.before.size() == 1 && decoder.before[0].in.empty()) {
    return read_special_register_directly(decoder);
  }
  if (elements <= 1) return is_wide ? move<uint64_t> : move<uint32_t>;
  decoder.instruction.flags = 8 * ptx::size_of(type) / elements;
  if (packed > 1) return is_wide ? pack<uint64_t> : pack<uint32_t>;
  return is_wide ? unpack<uint64_t> : unpack<uint32_t>;
}

Execute decode_cvta(Decoder& decoder) {
  const bool to_generic = !decoder.take("to");
  decoder.instruction.memory.space = take_space(decoder);
  if (ptx::size_of(decoder.take_type()) != 8) throw UnsupportedForm{};
  decoder.output(0, Type::u64);
  decoder.input(1, Type::u64);
  if (!has_window(decoder.instruction.memory.space)) return move<uint64_t>;
  return to_generic ? convert_address<true> : convert_address<false>;
}

}  // namespace

Execute decode_move(Decoder& decoder) {
  if (decoder.name() == "mov") return decode_mov(decoder);
  if (decoder.name() == "cvta") return decode_cvta(decoder);
  if (decoder.name() != "isspacep") return nullptr;
  decoder.instruction.memory.space = take_space(decoder);
  decoder.output(0, Type::pred);
  decoder.input(1, Type::u64);
  return is_in_space;
}

}  // namespace emulator::isa
