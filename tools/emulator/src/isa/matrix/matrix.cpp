// The instructions that move matrices: wmma.load, wmma.store, ldmatrix, stmatrix and movmatrix.
#include <array>

#include "engine/access.hpp"
#include "isa/isa.hpp"
#include "isa/matrix/fragment.hpp"
#include "isa/memory_modifiers.hpp"
#include "support/text.hpp"

namespace emulator::isa {
namespace {

using std::uint32_t, std::uint64_t;

// A load or a store of a matrix, as some accesses by the whole warp.
struct Movement : MatrixFlow {
  [[nodiscard]] RegisterByte place_of(unsigned part, unsigned lane, unsigned byte) const override {
    return places[(part * warp_size + lane) * bytes + byte];
  }

  unsigned parts = 1;
  unsigned bytes = 0;      // of each lane's access
  unsigned unit = 1;       // this many of those stay together in a register
  Mask lanes = all_lanes;  // that make it
  std::vector<RegisterByte> places;

  // For wmma, whose matrix is a series of rows or columns. Its last input is their stride.
  struct Start {
    unsigned line, byte;
  };
  std::vector<Start> starts;  // of each lane's access, part by part
  unsigned element_bits = 0;
  unsigned shared_line_alignment = 0;
  unsigned registers = 0;  // any later ones repeat these

  void find_unit() {
    const auto holds_together = [&](unsigned size) {
      for (std::size_t i = 0; i < places.size(); ++i) {
        const RegisterByte first = places[i - i % size];
        if (places[i].operand != first.operand || places[i].lane != first.lane ||
            places[i].byte != first.byte + i % size)
          return false;
      }
      return true;
    };
    while (unit < std::min(bytes, 4U) && holds_together(2 * unit)) unit *= 2;
  }
};

const Movement& movement_of(const Instruction& instruction) {
  return static_cast<const Movement&>(*instruction.matrix);
}

void require_aligned_lines(Warp& warp, const Instruction& instruction, uint64_t base,
                           uint64_t pitch) {
  const Movement& movement = movement_of(instruction);
  const bool is_shared =
      instruction.memory.space == Space::shared || space_of(base) == Space::shared;
  const unsigned alignment = is_shared ? movement.shared_line_alignment : movement.bytes;
  if ((base | pitch) % alignment == 0) return;
  fail_grid(
      warp, instruction, Fault::misaligned_address,
      {.problem = Problem::bad_address,
       .message = fmt::format("misaligned address: each row or column of this matrix must start at "
                              "a multiple of {} bytes, and {}",
                              alignment,
                              pitch % alignment != 0 ? fmt::format("they are {} bytes apart", pitch)
                                                     : "the first does not"),
       .fix = "give a pointer that is aligned to 32 bytes, and a leading dimension that is a "
              "multiple of 16 bytes: "
              "pad by 8 halves or 4 floats"});
}

Addresses addresses_of(Warp& warp, const Instruction& instruction, unsigned part,
                       Lanes<uint64_t>& room) {
  const Movement& movement = movement_of(instruction);
  if (movement.starts.empty()) return {warp, instruction};
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const uint64_t base = warp.value(instruction.in[0], lane) + instruction.immediate;
    const uint64_t pitch = warp.value(instruction.in.back(), lane) * movement.element_bits / 8;
    require_aligned_lines(warp, instruction, base, pitch);
    const Movement::Start start = movement.starts[part * warp_size + lane];
    room[lane] = base + start.line * pitch + start.byte;
  }
  return {room, instruction.memory.space};
}

template <AccessKind kind, unsigned unit>
void move_matrix(Warp& warp, const Instruction& instruction, Mask lanes) {
  require_whole_warp(warp, instruction, lanes);
  const Movement& movement = movement_of(instruction);
  const Operand* operands = kind == AccessKind::load ? instruction.out.data() : &instruction.in[1];
  const unsigned part_bytes = std::popcount(movement.lanes) * movement.bytes;
  for (unsigned part = 0; part < movement.parts; ++part) {
    Lanes<uint64_t> room;
    const Addresses addresses = addresses_of(warp, instruction, part, room);
    Access access(warp, instruction, kind, movement.bytes);
    access.part = part;
    alignas(64) std::array<std::byte, 16 * warp_size> values;
    if (kind == AccessKind::load) load_lanes(access, addresses, movement.lanes, values.data());
    for (unsigned i = 0; i < part_bytes; i += unit) {
      const auto [operand, lane, byte] = movement.places[part * part_bytes + i];
      const unsigned at = lane * operands[operand].width + byte;
      if constexpr (kind == AccessKind::load) {
        std::memcpy(warp.lanes_of<std::byte>(operands[operand]) + at, &values[i], unit);
      } else {
        std::memcpy(&values[i], warp.read<std::byte>(operands[operand]) + at, unit);
      }
    }
    if (kind == AccessKind::store) store_lanes(access, addresses, movement.lanes, values.data());
  }
  for (std::size_t i = movement.registers; i < instruction.out.size(); ++i) {
    warp.write(operands[i], warp.read<uint32_t>(operands[i % movement.registers]), all_lanes);
  }
}

Execute with_movement(Decoder& decoder, AccessKind kind, Movement movement) {
  using enum AccessKind;
  set_access(decoder, MemoryEffect::Route::matrix, kind);
  movement.find_unit();
  decoder.instruction.matrix = keep(decoder, movement);
  constexpr std::array loads{move_matrix<load, 1>, move_matrix<load, 2>, move_matrix<load, 4>};
  constexpr std::array stores{move_matrix<store, 1>, move_matrix<store, 2>, move_matrix<store, 4>};
  return (kind == load ? loads : stores).at(movement.unit / 2);
}

// A card reads such a matrix in tiles of 8 lines, four lanes to a line, as its fragments are laid
// out. In shared memory it takes a factor's halves 16 bytes at a time, and its integers too unless
// it must transpose them, which it does byte by byte.
Movement movement_for(const Fragment& fragment, bool row_major) {
  const unsigned bits = fragment.type.bits;
  const auto line_of = [&](Place at) { return row_major ? at.row : at.column; };
  const auto along = [&](Place at) { return row_major ? at.column : at.row; };
  const unsigned lines = line_of(std::ranges::max(fragment.places, {}, line_of)) + 1;
  const unsigned line_bytes = fragment.places.size() / lines * bits / 8;

  std::vector<MatrixFlow::RegisterByte> by_byte(lines * line_bytes);
  const unsigned width = width_of(fragment.register_type());
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    for (unsigned byte = 0; byte < fragment.registers() * width; ++byte) {
      const Place at = fragment.place(lane, byte * 8 / bits);
      by_byte[line_of(at) * line_bytes + along(at) * bits / 8 + byte % std::max(bits / 8, 1U)] = {
          static_cast<std::uint8_t>(byte / width), static_cast<std::uint8_t>(lane),
          static_cast<std::uint8_t>(byte % width)};
    }
  }

  const bool has_pairs = fragment.elements > 1 && line_of(fragment.place(0, 1)) == 0 &&
                         along(fragment.place(0, 1)) == 1;
  Movement movement;
  movement.bytes = bits >= 32 && has_pairs ? 2 * width : bits == 8 && !has_pairs ? 1 : width;
  movement.parts = by_byte.size() / movement.bytes / warp_size;
  movement.element_bits = bits;
  movement.registers = fragment.registers();
  const bool is_half = fragment.type.kind == ElementType::Kind::floating && bits == 16;
  const bool takes_whole_lines = !fragment.is_accumulator && (is_half || (bits <= 8 && has_pairs));
  movement.shared_line_alignment = takes_whole_lines ? 16 : movement.bytes;
  const unsigned lanes_in_line =
      std::min(std::max(4U, warp_size / lines), line_bytes / movement.bytes);
  const unsigned parts_along = line_bytes / movement.bytes / lanes_in_line;
  for (unsigned i = 0; i < movement.parts * warp_size; ++i) {
    const unsigned part = i / warp_size, lane = i % warp_size;
    const Movement::Start start{
        part / parts_along * (warp_size / lanes_in_line) + lane / lanes_in_line,
        (part % parts_along * lanes_in_line + lane % lanes_in_line) * movement.bytes};
    movement.starts.push_back(start);
    std::copy_n(&by_byte[start.line * line_bytes + start.byte], movement.bytes,
                std::back_inserter(movement.places));
  }
  return movement;
}

Execute decode_transfer(Decoder& decoder) {
  const bool is_load = require_one_of(decoder, {"store", "load"}) == 1;
  const auto role = static_cast<Role>(std::min(require_one_of(decoder, {"a", "b", "c", "d"}), 2U));
  const Shape shape = take_shape(decoder);
  decoder.instruction.memory.space = take_space(decoder);
  decoder.address(is_load ? 1 : 0);
  const Fragment fragment = tiled_fragment(shape, role, take_element_type(decoder));
  const bool row_major = take_row_major(decoder);
  if (is_load) {
    bind_output(decoder, fragment);
  } else {
    bind_input(decoder, 1, fragment);
  }
  const unsigned rows = role == Role::b ? shape.k : shape.m;
  const unsigned columns = role == Role::a ? shape.k : shape.n;
  const ptx::Operand packed_stride{.value = row_major ? columns : rows};
  decoder.input(decoder.operand_count() > 2 ? decoder.operand(2) : packed_stride, Type::u32);
  return with_movement(decoder, is_load ? AccessKind::load : AccessKind::store,
                       movement_for(fragment, row_major));
}

// A tile has 8 by 8 elements of 16 bits. In a register, each lane holds two neighbours in a row.
// In memory, each group of eight lanes gives the addresses of one tile's rows.
Execute decode_tiles(Decoder& decoder) {
  const bool is_load = decoder.opcode() == Opcode::ldmatrix;
  const bool transposes = decoder.take("trans");
  decoder.instruction.memory.space = take_space(decoder);
  decoder.address(is_load ? 1 : 0);
  is_load ? decoder.output(0, Type::b32) : decoder.input(1, Type::b32);

  Movement movement;
  movement.registers = 1 << require_one_of(decoder, {"x1", "x2", "x4"});
  if (decoder.instruction.out.size() + decoder.instruction.in.size() != movement.registers + 1)
    return nullptr;
  movement.bytes = 16;
  movement.lanes = all_lanes >> (warp_size - 8 * movement.registers);
  for (unsigned byte = 0; byte < 128 * movement.registers; ++byte) {
    const unsigned row = byte / 16 % 8, column = byte / 2 % 8;
    const unsigned element = transposes ? 8 * column + row : 8 * row + column;
    movement.places.push_back({static_cast<std::uint8_t>(byte / 128),
                               static_cast<std::uint8_t>(element / 2),
                               static_cast<std::uint8_t>(element % 2 * 2 + byte % 2)});
  }
  return with_movement(decoder, is_load ? AccessKind::load : AccessKind::store, movement);
}

template <class Word>
Lanes<Word> transposed(const Word* tile) {
  Lanes<Word> result{};
  for (unsigned from = 0; from < 64; ++from) {
    const unsigned to = from % 8 * 8 + from / 8;
    result[to / 2] |= (tile[from / 2] >> from % 2 * 16 & 0xffff) << to % 2 * 16;
  }
  return result;
}

struct Transposition : MatrixFlow {
  void spread(std::span<const Bits> inputs, std::span<Bits> outputs) const override {
    outputs[0] = transposed(inputs[0].data());
  }
};

void execute_movmatrix(Warp& warp, const Instruction& instruction, Mask lanes) {
  require_whole_warp(warp, instruction, lanes);
  warp.write(instruction.out[0], transposed(warp.read<uint32_t>(instruction.in[0])).data(),
             all_lanes);
}

}  // namespace

Execute decode_matrix(Decoder& decoder) {
  using enum Opcode;
  if (!decoder.instruction.is_one_of({wmma, mma, ldmatrix, stmatrix, movmatrix})) return nullptr;
  decoder.take("sync");
  decoder.take("aligned");
  decoder.instruction.dependence = Dependence::others;
  if (decoder.opcode() == mma || decoder.take("mma")) return decode_multiply(decoder);
  if (decoder.opcode() == wmma) return decode_transfer(decoder);
  require_one_of(decoder, {"m8n8"});
  require_one_of(decoder, {"b16"});
  if (decoder.opcode() != movmatrix) return decode_tiles(decoder);
  require_one_of(decoder, {"trans"});
  decoder.output(0, Type::b32);
  decoder.input(1, Type::b32);
  decoder.instruction.matrix = keep(decoder, Transposition{});
  return execute_movmatrix;
}

}  // namespace emulator::isa
