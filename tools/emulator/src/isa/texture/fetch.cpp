// tex and tld4.
#include "engine/access.hpp"
#include "isa/small_floats.hpp"
#include "isa/texture/geometry.hpp"
#include "isa/texture/texels.hpp"

namespace emulator::isa {
namespace {

struct Fetch {
  enum class Mode : std::uint8_t { base, level, gradient, gather };
  Geometry geometry;
  Mode mode;
  std::uint8_t channel;  // to gather
  bool integer_coordinates;
  bool has_offset;
  Type result;
};

// Takes one lane's inputs, in the order that decode_fetch() binds them.
struct Inputs {
  const Warp& warp;
  const Operand* next;
  unsigned lane;

  template <class T>
  T take() {
    return warp.read<T>(*next++)[lane];
  }

  template <class T>
  void take(std::array<T, 3>& vector, unsigned count) {
    for (unsigned i = 0; i < count; ++i) vector[i] = take<T>();
  }
};

void find_taps(const ImageObject& texture, const Fetch& fetch, Inputs inputs, Taps& taps) {
  const unsigned dimensions = fetch.geometry.dimensions;
  Sample sample{.dimensions = dimensions, .cube = fetch.geometry.cube};
  // Only tex1Dfetch() reads linear memory, and it reads nothing else. Other pairings give zeros.
  const bool is_indexed = fetch.integer_coordinates && dimensions == 1 && !fetch.geometry.layered;
  if (fetch.mode != Fetch::Mode::gather &&
      is_indexed != (texture.resource.resType == cudaResourceTypeLinear))
    return taps.add(0, whole_weight);
  if (fetch.geometry.layered) sample.layer = inputs.take<std::uint32_t>();
  if (fetch.integer_coordinates) {
    std::array<int, 3> index{};
    inputs.take(index, dimensions);
    if (fetch.mode == Fetch::Mode::level) sample.level_of_detail = inputs.take<int>();
    if (fetch.has_offset) inputs.take(sample.offset, dimensions);
    return find_texel(texture, sample, index, taps);
  }
  inputs.take(sample.position, dimensions);
  // A 1-D fetch is a 2-D one at y = 0, so it can blend in the border that lies along y.
  if (dimensions == 1 && !fetch.geometry.layered) sample.dimensions = 2;
  if (fetch.mode == Fetch::Mode::level) sample.level_of_detail = inputs.take<float>();
  if (fetch.mode == Fetch::Mode::gradient) {
    Vector dx{}, dy{};
    inputs.take(dx, dimensions);
    inputs.take(dy, dimensions);
    sample.level_of_detail = level_of_detail(texture, sample, dx, dy);
  }
  if (fetch.has_offset) inputs.take(sample.offset, dimensions);
  if (fetch.mode == Fetch::Mode::gather) return find_gather(texture, sample, taps);
  find_sample(texture, sample, taps);
}

// Fetches for lanes that all use one texture. Their first taps are read together, as one access,
// then their second, and so on.
void fetch_from(const ImageObject& texture, Warp& warp, const Instruction& instruction, Mask lanes,
                Lanes<Texel>& results) {
  const auto fetch = settings_of<Fetch>(instruction);
  Lanes<Taps> taps;
  for (const unsigned lane : EachLane{lanes})
    find_taps(texture, fetch, {warp, &instruction.in[1], lane}, taps[lane]);

  const bool filters = texture.sampling.filterMode == cudaFilterModeLinear;
  Lanes<Blend> blends;
  for (unsigned tap = 0; lanes != 0; ++tap) {
    Lanes<std::uint64_t> addresses{};
    for (const unsigned lane : EachLane{lanes}) addresses[lane] = taps[lane].taps[tap].address;
    Lanes<Texel> stored{};
    const Mask in_memory = lanes_where([&](unsigned lane) { return addresses[lane] != 0; });
    Access access(warp, instruction, AccessKind::load, texture.format.bytes());
    std::array<std::byte, sizeof stored> loaded;
    load_lanes(access, {addresses, Space::global}, in_memory, loaded.data());
    for (const unsigned lane : EachLane{in_memory})
      std::memcpy(&stored[lane], &loaded[lane * access.bytes], access.bytes);

    for (const unsigned lane : EachLane{lanes}) {
      const Tap& part = taps[lane].taps[tap];

      const bool is_last = tap + 1 == taps[lane].count;
      if (is_last) lanes &= ~lane_bit(lane);
      if (fetch.mode == Fetch::Mode::gather) {
        results[lane][tap] = tap_value(texture, part, stored[lane])[fetch.channel];
      } else if (!filters && part.weight == whole_weight) {
        results[lane] = tap_value(texture, part, stored[lane]);
      } else {
        blends[lane].add(texture, part, stored[lane]);
        if (is_last) results[lane] = blends[lane].result(texture);
      }
    }
  }
}

void execute_fetch(Warp& warp, const Instruction& instruction, Mask lanes) {
  Lanes<Texel> results;
  const auto* handles = warp.read<std::uint64_t>(instruction.in[0]);
  for (Mask rest = lanes; rest != 0;) {
    const std::uint64_t handle = handles[first_lane(rest)];
    const Mask users = rest & lanes_where([&](unsigned lane) { return handles[lane] == handle; });
    fetch_from(live_object(warp, instruction, handle, ImageObject::Kind::texture), warp,
               instruction, users, results);
    rest &= ~users;
  }

  const Type type = settings_of<Fetch>(instruction).result;
  const unsigned registers = type == Type::f16x2 ? 2 : 4;
  if (type == Type::f16 || type == Type::f16x2) {
    for (const unsigned lane : EachLane{lanes}) {
      Texel& texel = results[lane];
      for (std::uint32_t& channel : texel)
        channel = half_format.round(std::bit_cast<float>(channel));
      if (type == Type::f16x2) texel = {texel[1] << 16 | texel[0], texel[3] << 16 | texel[2]};
    }
  }
  for (unsigned i = 0; i < registers; ++i) {
    auto* channel = warp.lanes_of<std::uint32_t>(instruction.out[i]);
    for (const unsigned lane : EachLane{lanes}) channel[lane] = results[lane][i];
  }
  // The predicate tells whether a sparse texture's texels were in memory, as they always are here.
  if (instruction.out.size() > registers)
    warp.set_predicate(instruction.out.back(), all_lanes, lanes);
}

}  // namespace

Execute decode_fetch(Decoder& decoder) {
  Fetch fetch{
      .geometry = take_geometry(decoder),
      .mode = static_cast<Fetch::Mode>(decoder.take_one_of({"base", "level", "grad"}).value_or(0)),
      .result = decoder.take_type()};
  if (decoder.name() == "tld4") {
    fetch.mode = Fetch::Mode::gather;
    fetch.channel = require_one_of(decoder, {"r", "g", "b", "a"});
  }
  require_one_of(decoder, {"v2", "v4"});
  const Type coordinate_type = decoder.take_type();
  fetch.integer_coordinates = coordinate_type == Type::s32;
  if (fetch.integer_coordinates && fetch.mode == Fetch::Mode::gradient) return nullptr;

  const ptx::Operand& results = decoder.operand(0);
  const bool has_predicate = results.kind == ptx::Operand::Kind::pair;
  decoder.output(has_predicate ? results.parts[0] : results, fetch.result);
  if (decoder.instruction.out.size() != (fetch.result == Type::f16x2 ? 2 : 4)) return nullptr;
  if (has_predicate) decoder.output(results.parts[1], Type::pred);

  bind_location(decoder, 1, fetch.geometry, coordinate_type);
  std::size_t next = 2;
  const auto bind_vector = [&](Type type) {
    bind_elements(decoder, decoder.operand(next++), 0, fetch.geometry.dimensions, type);
  };
  if (fetch.mode == Fetch::Mode::level) decoder.input(next++, coordinate_type);
  if (fetch.mode == Fetch::Mode::gradient) {
    bind_vector(Type::f32);
    bind_vector(Type::f32);
  }
  fetch.has_offset =
      next < decoder.operand_count() && decoder.operand(next).kind == ptx::Operand::Kind::vector;
  if (fetch.has_offset) bind_vector(Type::s32);
  if (next != decoder.operand_count())
    return nullptr;  // a depth comparison, which needs OpenGL's formats

  decoder.instruction.memory = {.route = MemoryEffect::Route::image, .space = Space::global};
  set_settings(decoder, fetch);
  return execute_fetch;
}

}  // namespace emulator::isa
