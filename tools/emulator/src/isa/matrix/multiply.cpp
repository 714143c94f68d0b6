// mma and wmma.mma. Each sum is computed in double precision and rounded once. A tensor core keeps
// fewer digits, and how many depends on the GPU, so the last bits of a result can differ from it.
#include <array>

#include "isa/arithmetic/float_modes.hpp"
#include "isa/matrix/fragment.hpp"

namespace emulator::isa {
namespace {

// The terms of each sum: products, or for single bits the ones of .xor or .and.
enum class Term : std::uint8_t { product, exact_product, difference };

// The bits of one element, in each of a warp's lanes.
struct Field {
  Field(const Fragment& fragment, unsigned element)
      : operand(element / fragment.per_register()),
        shift(element % fragment.per_register() * fragment.type.bits),
        mask(UINT64_MAX >> (64 - fragment.type.bits)) {}
  unsigned operand, shift;
  u64 mask;
};

struct Multiplication : MatrixFlow {
  void spread(std::span<const Bits> inputs, std::span<Bits> outputs) const override {
    const auto for_each_marked = [&](const Fragment& fragment, auto mark) {
      for (unsigned element = 0; element < fragment.elements; ++element) {
        const Field field(fragment, element);
        for (unsigned lane = 0; lane < warp_size; ++lane) {
          if ((inputs[field.operand][lane] >> field.shift & field.mask) != 0)
            mark(fragment.place(lane, element));
        }
      }
      inputs = inputs.subspan(fragment.registers());
    };
    Lanes<Mask> marked{};  // the columns of each row
    Mask columns = 0;
    for_each_marked(a, [&](Place at) { marked[at.row] = all_lanes; });
    for_each_marked(b, [&](Place at) { columns |= lane_bit(at.column); });
    for_each_marked(c, [&](Place at) { marked[at.row] |= lane_bit(at.column); });
    for (unsigned element = 0; element < d.elements; ++element) {
      const Field field(d, element);
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        const Place at = d.place(lane, element);
        if (has_lane(marked[at.row] | columns, at.column))
          outputs[field.operand][lane] |= field.mask << field.shift;
      }
    }
  }

  Fragment a, b, c, d;
  Shape shape;  // for mma.m8n8k4 on halves, of its four products side by side
  Term term = Term::product;
  Rounding rounding = Rounding::nearest;  // for doubles
  bool saturates = false;
};

Lanes<double> numbers_in(const Warp& warp, const Operand& operand, ElementType type,
                         const Field& field) {
  using enum ElementType::Kind;
  Lanes<double> numbers;
  if (type.bits == 64) return *warp.read<Lanes<double>>(operand);
  const u32* words = warp.read<u32>(operand);
  const auto convert = [&](auto number_of) {
    for (unsigned lane = 0; lane < warp_size; ++lane)
      numbers[lane] = number_of(static_cast<u32>(words[lane] >> field.shift & field.mask));
  };
  switch (type.kind) {
    case floating:
      if (type.bits == 16) convert([](u32 bits) { return half_format.value_of(bits); });
      if (type.bits == 32) convert([](u32 bits) { return std::bit_cast<float>(bits); });
      break;
    case bfloat:
      convert([](u32 bits) { return bfloat_format.value_of(bits); });
      break;
    case tf32:
      convert([](u32 bits) {
        return std::bit_cast<float>(bits >> tf32_unused_bits << tf32_unused_bits);
      });
      break;
    case e4m3:
    case e5m2:
      convert(
          [&](u32 bits) { return (type.kind == e4m3 ? e4m3_format : e5m2_format).value_of(bits); });
      break;
    default:
      convert([&](u32 bits) {
        return static_cast<double>(packed_field(bits, 0, type.bits, type.kind == signed_integer));
      });
  }
  return numbers;
}

u64 to_bits(double sum, ElementType type, bool saturates) {
  if (type.kind != ElementType::Kind::floating) {
    const auto whole = static_cast<s64>(sum);
    return static_cast<u32>(saturates ? saturate(whole, 32, true) : whole);
  }
  if (type.bits == 16) return half_format.round(sum);
  return type.bits == 64 ? std::bit_cast<u64>(sum)
                         : std::bit_cast<u32>(with_gpu_nan(static_cast<float>(sum)));
}

// Reads the matrix whose registers start at `registers`, row by row, and moves that on.
void unpack(const Warp& warp, const Operand*& registers, const Fragment& fragment, double* matrix,
            unsigned columns) {
  for (unsigned element = 0; element < fragment.elements; ++element) {
    const Field field(fragment, element);
    const Lanes<double> numbers = numbers_in(warp, registers[field.operand], fragment.type, field);
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const Place at = fragment.place(lane, element);
      matrix[at.row * columns + at.column] = numbers[lane];
    }
  }
  registers += fragment.registers();
}

template <class AddTerm>
[[gnu::noinline]] void accumulate(Shape shape, const double* a, const double* b, double* c,
                                  AddTerm add_term) {
  constexpr unsigned width = 8;
  for (unsigned row = 0; row < shape.m; ++row) {
    for (unsigned first = 0; first < shape.n; first += width) {
      std::array<double, width> sums;
      std::copy_n(&c[row * shape.n + first], width, sums.begin());
      for (unsigned i = 0; i < shape.k; ++i) {
        for (unsigned j = 0; j < width; ++j)
          sums[j] = add_term(a[row * shape.k + i], b[i * shape.n + first + j], sums[j]);
      }
      std::ranges::copy(sums, &c[row * shape.n + first]);
    }
  }
}

void execute_multiply(Warp& warp, const Instruction& instruction, Mask lanes) {
  require_whole_warp(warp, instruction, lanes);
  const auto& product = static_cast<const Multiplication&>(*instruction.matrix);
  const Shape shape = product.shape;
  std::array<double, 16 * 256> a;
  std::array<double, 256 * 8> b;
  std::array<double, 32 * 32> c;
  if (shape.m * shape.n == c.size()) c.fill(0);  // of which the four products use only a part
  const Operand* registers = instruction.in.data();
  unpack(warp, registers, product.a, a.data(), shape.k);
  unpack(warp, registers, product.b, b.data(), shape.n);
  unpack(warp, registers, product.c, c.data(), shape.n);

  if (product.term == Term::difference) {
    accumulate(shape, a.data(), b.data(), c.data(),
               [](double x, double y, double sum) { return sum + (x != y ? 1 : 0); });
  } else if (product.term == Term::exact_product) {
    set_host_rounding(product.rounding);
    accumulate(shape, a.data(), b.data(), c.data(),
               [](double x, double y, double sum) { return std::fma(x, y, sum); });
    set_host_rounding(Rounding::nearest);
  } else {
    accumulate(shape, a.data(), b.data(), c.data(),
               [](double x, double y, double sum) { return sum + x * y; });
  }

  const Fragment& d = product.d;
  for (unsigned element = 0; element < d.elements; ++element) {
    const Field field(d, element);
    const Operand& out = instruction.out[field.operand];
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const Place at = d.place(lane, element);
      const u64 bits = to_bits(c[at.row * shape.n + at.column], d.type, product.saturates);
      warp.set_value(out, lane,
                     (field.shift == 0 ? 0 : warp.value(out, lane)) | bits << field.shift);
    }
  }
}

}  // namespace

Execute decode_multiply(Decoder& decoder) {
  const Shape shape = take_shape(decoder);
  const bool a_row_major = take_row_major(decoder);
  const bool b_row_major = take_row_major(decoder);
  const ElementType d = take_element_type(decoder);
  const bool is_float = d.kind == ElementType::Kind::floating;
  // For halves, wmma names only the types of the sums.
  const bool implies_halves = is_float && decoder.opcode() == Opcode::wmma && d.bits != 64 &&
                              !decoder.has("bf16") && !decoder.has("tf32");
  constexpr ElementType half{ElementType::Kind::floating, 16};
  const ElementType a = implies_halves ? half : take_element_type(decoder);
  const ElementType b = implies_halves ? half : take_element_type(decoder);
  const ElementType c = take_element_type(decoder);
  const bool has_four_products = shape.k == 4 && a.bits == 16;
  const auto fragment = [&](Role role, ElementType type, bool row_major) {
    return has_four_products ? quad_pair_fragment(role, type, row_major)
                             : tiled_fragment(shape, role, type);
  };

  Multiplication product;
  product.a = fragment(Role::a, a, a_row_major);
  product.b = fragment(Role::b, b, b_row_major);
  product.c = fragment(Role::accumulator, c, true);
  product.d = fragment(Role::accumulator, d, true);
  product.shape = has_four_products ? Shape{32, 32, 4} : shape;
  product.saturates = !is_float && decoder.take("satfinite");
  product.multiply_adds = shape.m * shape.n * shape.k * (has_four_products ? 4 : 1);
  product.factor_bits = a.bits;
  if (a.bits == 1) {
    require_one_of(decoder, {"popc"});
    if (require_one_of(decoder, {"and", "xor"}) == 1) product.term = Term::difference;
  } else if (a.bits == 64) {
    product.term = Term::exact_product;
    product.rounding = FloatModes::take(decoder).rounding;
  }
  bind_output(decoder, product.d);
  bind_input(decoder, 1, product.a);
  bind_input(decoder, 2, product.b);
  bind_input(decoder, 3, product.c);
  decoder.instruction.matrix = keep(decoder, product);
  return execute_multiply;
}

}  // namespace emulator::isa
