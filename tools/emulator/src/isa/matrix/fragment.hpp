// Fragments: how a matrix is spread over the registers of a warp's lanes.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/warp.hpp"
#include "isa/settings.hpp"

namespace emulator::isa {

// D = A * B + C, where A is m by k and B is k by n.
struct Shape {
  unsigned m, n, k;
};

enum class Role : std::uint8_t { a, b, accumulator };

struct ElementType {
  enum class Kind : std::uint8_t {
    unsigned_integer,
    signed_integer,
    floating,
    bfloat,
    tf32,
    e4m3,
    e5m2
  };
  Kind kind;
  unsigned bits;
};

struct Place {
  std::uint8_t row, column;
};

struct Fragment {
  ElementType type;
  unsigned elements;          // in each lane, packed into its registers
  std::vector<Place> places;  // of each lane's elements, lane by lane
  bool is_accumulator = false;

  [[nodiscard]] unsigned per_register() const { return std::max(32 / type.bits, 1U); }
  [[nodiscard]] Type register_type() const { return type.bits == 64 ? Type::b64 : Type::b32; }
  [[nodiscard]] unsigned registers() const { return elements / per_register(); }
  [[nodiscard]] Place place(unsigned lane, unsigned element) const {
    return places[lane * elements + element];
  }
};

// The usual layout, which is made of tiles of 8 lines. Four neighbouring lanes share each line.
Fragment tiled_fragment(Shape shape, Role role, ElementType type);
// mma.m8n8k4 computes four products at once. Their matrices lie side by side here: the rows of A
// and C, and the columns of B and C, go up by 8 from one product to the next.
Fragment quad_pair_fragment(Role role, ElementType type, bool row_major);

Shape take_shape(Decoder& decoder);
ElementType take_element_type(Decoder& decoder);
// True for .row, and false for .col.
inline bool take_row_major(Decoder& decoder) {
  return require_one_of(decoder, {"col", "row"}) == 1;
}

// These bind the registers of operand `index` that hold the fragment. wmma's fragments of halves
// have 8 registers, of which the later ones may repeat the first.
void bind_input(Decoder& decoder, std::size_t index, const Fragment& fragment);
void bind_output(Decoder& decoder, const Fragment& fragment);

// Ends the grid with a report if some of the warp's lanes are missing.
void require_whole_warp(Warp& warp, const Instruction& instruction, Mask lanes);

Execute decode_multiply(Decoder& decoder);

}  // namespace emulator::isa
