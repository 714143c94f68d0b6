#include "isa/matrix/fragment.hpp"

#include <algorithm>

#include "engine/grid.hpp"
#include "support/text.hpp"

namespace emulator::isa {
namespace {

template <class Locate>
Fragment fragment_from(ElementType type, unsigned elements, Locate locate) {
  Fragment fragment{type, elements, {}};
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    for (unsigned element = 0; element < elements; ++element) {
      const auto [row, column] = locate(lane, element);
      fragment.places.push_back(
          {static_cast<std::uint8_t>(row), static_cast<std::uint8_t>(column)});
    }
  }
  return fragment;
}

const std::vector<ptx::Operand>& registers_of(const Decoder& decoder, std::size_t index,
                                              const Fragment& fragment) {
  const std::vector<ptx::Operand>& registers = decoder.operand(index).parts;
  if (registers.size() < fragment.registers()) throw UnsupportedForm{};
  return registers;
}

}  // namespace

// The manual gives the layouts of mma. Those of wmma are an H100's.
Fragment tiled_fragment(Shape shape, Role role, ElementType type) {
  const bool is_accumulator = role == Role::accumulator;
  const bool lines_are_columns = role == Role::b || (is_accumulator && shape.n == 32);
  const unsigned lines = lines_are_columns ? shape.n : shape.m;
  const unsigned line_length = is_accumulator ? shape.m * shape.n / lines : shape.k;
  const unsigned per_lane = is_accumulator ? 2 : std::max(32 / type.bits, 1U);  // in each tile
  const unsigned tiles_along = line_length / (4 * per_lane);
  if (tiles_along == 0) throw UnsupportedForm{};
  // Tiles come in bands of one or two, and a band runs the length of its lines.
  const unsigned band = lines == 8 || (role == Role::b && lines == 16) ? 1 : 2;

  Fragment fragment =
      fragment_from(type, lines * line_length / warp_size, [&](unsigned lane, unsigned element) {
        const unsigned tile = element / per_lane;
        const unsigned line = 8 * (tile / (band * tiles_along) * band + tile % band) + lane / 4;
        const unsigned along =
            (tile / band % tiles_along * 4 + lane % 4) * per_lane + element % per_lane;
        return lines_are_columns ? std::pair(along, line) : std::pair(line, along);
      });
  fragment.is_accumulator = is_accumulator;
  return fragment;
}

Fragment quad_pair_fragment(Role role, ElementType type, bool row_major) {
  return fragment_from(type, role == Role::accumulator ? 8 : 4, [&](unsigned lane, unsigned i) {
    const unsigned product = lane / 4 % 4 * 8;
    const unsigned first = product + lane / 16 * 4;
    const unsigned t = lane % 4;
    if (role == Role::a) return row_major ? std::pair(first + t, i) : std::pair(first + i, t);
    if (role == Role::b) return row_major ? std::pair(t, first + i) : std::pair(i, first + t);
    if (type.bits == 16) return std::pair(first + t, product + i);
    return std::pair(first + (t & 1) + (i & 2), product + (i & 5) + (t & 2));
  });
}

Shape take_shape(Decoder& decoder) {
  // clang-format off
  constexpr Shape shapes[] = {{16, 16, 16}, {32, 8, 16}, {8, 32, 16}, {16, 16, 8},
                              {8, 8, 4}, {8, 8, 16}, {8, 8, 32}, {8, 8, 128},
                              {16, 8, 4}, {16, 8, 8}, {16, 8, 16}, {16, 8, 32}, {16, 8, 64}, {16, 8, 128}, {16, 8, 256}};
  // clang-format on
  for (const Shape shape : shapes) {
    if (decoder.take(fmt::format("m{}n{}k{}", shape.m, shape.n, shape.k))) return shape;
  }
  throw UnsupportedForm{};
}

ElementType take_element_type(Decoder& decoder) {
  using enum ElementType::Kind;
  constexpr ElementType types[] = {{floating, 16},
                                   {floating, 32},
                                   {floating, 64},
                                   {bfloat, 16},
                                   {tf32, 32},
                                   {e4m3, 8},
                                   {e5m2, 8},
                                   {signed_integer, 32},
                                   {signed_integer, 8},
                                   {unsigned_integer, 8},
                                   {signed_integer, 4},
                                   {unsigned_integer, 4},
                                   {unsigned_integer, 1}};
  return types[require_one_of(decoder, {"f16", "f32", "f64", "bf16", "tf32", "e4m3", "e5m2", "s32",
                                        "s8", "u8", "s4", "u4", "b1"})];
}

void bind_input(Decoder& decoder, std::size_t index, const Fragment& fragment) {
  const std::vector<ptx::Operand>& registers = registers_of(decoder, index, fragment);
  for (unsigned i = 0; i < fragment.registers(); ++i)
    decoder.input(registers[i], fragment.register_type());
}

void bind_output(Decoder& decoder, const Fragment& fragment) {
  for (const ptx::Operand& each : registers_of(decoder, 0, fragment))
    decoder.output(each, fragment.register_type());
}

void require_whole_warp(Warp& warp, const Instruction& instruction, Mask lanes) {
  if (lanes == all_lanes) return;
  fail_grid(warp, instruction, Fault::hang,
            {.problem = Problem::wrong_mask,
             .message = fmt::format("only {} of a warp's 32 lanes execute {}", std::popcount(lanes),
                                    instruction.text),
             .fix = "every lane of the warp must make the same call, so use whole warps and "
                    "conditions that are the same in all their lanes"});
}

}  // namespace emulator::isa
