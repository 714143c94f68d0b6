// txq and suq.

#include "engine/warp.hpp"
#include "isa/texture/geometry.hpp"

namespace emulator::isa {
namespace {

struct Query {
  enum class Property : std::uint8_t { width, height, depth, layers };
  ImageObject::Kind kind;
  Property property;
};

void execute_query(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto query = settings_of<Query>(instruction);
  for (const unsigned lane : EachLane{lanes}) {
    const ImageObject& object =
        live_object(warp, instruction, warp.value(instruction.in[0], lane), query.kind);
    const std::uint64_t level = instruction.in.size() > 1 ? warp.value(instruction.in[1], lane) : 0;
    const Image image = level < object.levels.size() ? object.levels[level] : Image{.layers = 0};
    const bool is_row =
        query.kind == ImageObject::Kind::texture && image.extent[0] != 0 && image.extent[1] == 0;
    const int answers[] = {image.extent[0], is_row ? 1 : image.extent[1], image.extent[2],
                           image.layers};
    warp.set_value(instruction.out[0], lane, answers[static_cast<unsigned>(query.property)]);
  }
}

}  // namespace

Execute decode_query(Decoder& decoder) {
  const unsigned property = require_one_of(decoder, {"width", "height", "depth", "array_size"});
  set_settings(decoder, Query{decoder.name() == "txq" ? ImageObject::Kind::texture
                                                      : ImageObject::Kind::surface,
                              static_cast<Query::Property>(property)});
  decoder.output(0, decoder.take_type());
  decoder.input(decoder.operand(1).parts.at(0), Type::u64);
  if (decoder.take("level")) decoder.input(2, Type::u32);
  return execute_query;
}

}  // namespace emulator::isa
