#include "isa/isa.hpp"
#include "isa/texture/geometry.hpp"

namespace emulator::isa {

void bind_elements(Decoder& decoder, const ptx::Operand& vector, std::size_t first,
                   std::size_t count, Type type) {
  const auto elements =
      vector.kind == ptx::Operand::Kind::vector ? std::span(vector.parts) : std::span(&vector, 1);
  if (first + count > elements.size()) throw UnsupportedForm{};
  for (const ptx::Operand& element : elements.subspan(first, count)) decoder.input(element, type);
}

void bind_location(Decoder& decoder, std::size_t index, Geometry geometry, Type coordinate_type) {
  const std::vector<ptx::Operand>& parts = decoder.operand(index).parts;
  if (parts.size() != 2) throw UnsupportedForm{};  // a third part is a separate sampler
  decoder.input(parts[0], Type::u64);
  bind_elements(decoder, parts[1], 0, geometry.layered, Type::u32);
  bind_elements(decoder, parts[1], geometry.layered, geometry.dimensions, coordinate_type);
}

Execute decode_texture(Decoder& decoder) {
  const std::string_view name = decoder.name();
  if (name == "tex" || name == "tld4") return decode_fetch(decoder);
  if (name == "suld" || name == "sust" || name == "sured") return decode_surface_access(decoder);
  if (name == "txq" || name == "suq") {
    decoder.instruction.dependence = Dependence::others;  // the handle may be a bad one
    return decode_query(decoder);
  }
  return nullptr;
}

}  // namespace emulator::isa
