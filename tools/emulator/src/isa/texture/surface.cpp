// suld.b, sust.b and sured.b, which move a surface's bytes as they are. x counts bytes.
#include <algorithm>
#include <cstring>

#include "engine/access.hpp"
#include "engine/fault.hpp"
#include "isa/texture/geometry.hpp"
#include "report/diagnostic.hpp"
#include "support/text.hpp"

namespace emulator::isa {
namespace {

struct SurfaceAccess {
  enum class Boundary : std::uint8_t { trap, clamp, zero };
  enum class Reduction : std::uint8_t { add, min, max, and_, or_ };
  Geometry geometry;
  Boundary boundary;
  Reduction reduction;
  Type type;
  std::uint8_t element_bytes;
  std::uint8_t elements;

  [[nodiscard]] int bytes() const { return element_bytes * elements; }
  [[nodiscard]] std::size_t first_value() const {
    return 1 + geometry.layered + geometry.dimensions;
  }
};

// Where the lane's bytes are, or nothing if they are outside the surface and that is to be ignored.
std::optional<std::uint64_t> place_of(Warp& warp, const Instruction& instruction, unsigned lane) {
  const auto access = settings_of<SurfaceAccess>(instruction);
  const Operand* input = instruction.in.data();
  const ImageObject& surface =
      live_object(warp, instruction, warp.value(*input++, lane), ImageObject::Kind::surface);
  const Image& image = surface.levels[0];

  std::array<int, 4> place{};  // x, y, z and the layer
  if (access.geometry.layered) place[3] = static_cast<std::uint16_t>(warp.value(*input++, lane));
  for (unsigned axis = 0; axis < access.geometry.dimensions; ++axis)
    place[axis] = warp.read<int>(*input++)[lane];
  if (place[0] % access.bytes() != 0) {
    fail_grid(
        warp, instruction, Fault::misaligned_address,
        {.problem = Problem::bad_address,
         .message = fmt::format(
             "misaligned surface access: x is {}, which is not a multiple of the {} bytes accessed",
             place[0], access.bytes()),
         .fix = "a surface's x coordinate counts bytes: multiply the column by the size of an "
                "element"});
  }

  const int row_bytes = static_cast<int>(image.pitch);
  const std::array<int, 4> last{(row_bytes / access.bytes() - 1) * access.bytes(),
                                image.size[1] - 1, image.size[2] - 1, image.layers - 1};
  for (unsigned axis = 0; axis < place.size(); ++axis) {
    if (place[axis] >= 0 && place[axis] <= last[axis]) continue;
    if (access.boundary == SurfaceAccess::Boundary::trap) {
      constexpr const char* names[] = {"x", "y", "z", "the layer"};
      fail_grid(warp, instruction, Fault::illegal_address,
                {.problem = Problem::bad_address,
                 .message = fmt::format("surface out of bounds: {} is {}, and must be from 0 to {}",
                                        names[axis], place[axis], last[axis]),
                 .fix = "test the coordinates first, or pass cudaBoundaryModeClamp or "
                        "cudaBoundaryModeZero"});
    }
    if (access.boundary == SurfaceAccess::Boundary::zero || last[axis] < 0) return std::nullopt;
    place[axis] = std::clamp(place[axis], 0, last[axis]);
  }
  return image.row_address(place[1], place[2], place[3]) + place[0];
}

using Bytes = std::array<std::byte, 16>;

void execute_suld(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto access = settings_of<SurfaceAccess>(instruction);
  for (const unsigned lane : EachLane{lanes}) {
    Bytes bytes{};
    if (const auto address = place_of(warp, instruction, lane)) {
      read_memory(warp, instruction, lane, Space::global, *address, bytes.data(), access.bytes());
    }
    for (std::size_t i = 0; i < access.elements; ++i) {
      std::uint64_t value = 0;
      std::memcpy(&value, &bytes[i * access.element_bytes], access.element_bytes);
      warp.set_value(instruction.out[i], lane, value);
    }
  }
}

void execute_sust(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto access = settings_of<SurfaceAccess>(instruction);
  for (const unsigned lane : EachLane{lanes}) {
    Bytes bytes{};
    for (std::size_t i = 0; i < access.elements; ++i) {
      const std::uint64_t value = warp.value(instruction.in[access.first_value() + i], lane);
      std::memcpy(&bytes[i * access.element_bytes], &value, access.element_bytes);
    }
    if (const auto address = place_of(warp, instruction, lane)) {
      write_memory(warp, instruction, lane, Space::global, *address, bytes.data(), access.bytes());
    }
  }
}

std::uint64_t reduce(const SurfaceAccess& access, std::uint64_t a, std::uint64_t b) {
  using enum SurfaceAccess::Reduction;
  if (access.reduction == add) return a + b;
  if (access.reduction == and_) return a & b;
  if (access.reduction == or_) return a | b;
  // With their sign bits flipped, signed numbers are in the order of unsigned ones.
  const std::uint64_t sign = std::uint64_t{ptx::is_signed(access.type)} << (8 * access.bytes() - 1);
  return ((a ^ sign) < (b ^ sign)) == (access.reduction == min) ? a : b;
}

void execute_sured(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto access = settings_of<SurfaceAccess>(instruction);
  for (const unsigned lane : EachLane{lanes}) {
    const auto address = place_of(warp, instruction, lane);
    if (!address) continue;
    std::uint64_t value = 0;
    read_memory(warp, instruction, lane, Space::global, *address, &value, access.bytes());
    value = reduce(access, value, warp.value(instruction.in[access.first_value()], lane));
    write_memory(warp, instruction, lane, Space::global, *address, &value, access.bytes());
  }
}

}  // namespace

Execute decode_surface_access(Decoder& decoder) {
  require_one_of(decoder, {"b"});
  decoder.take_one_of({"ca", "cg", "cs", "cv", "wb", "wt"});  // hints for the caches
  SurfaceAccess access{
      .geometry = take_geometry(decoder),
      .boundary =
          static_cast<SurfaceAccess::Boundary>(require_one_of(decoder, {"trap", "clamp", "zero"})),
      .type = decoder.take_type(),
      .elements =
          static_cast<std::uint8_t>(1 << decoder.take_one_of({"", "v2", "v4"}).value_or(0))};
  access.element_bytes = ptx::size_of(access.type);
  if (access.bytes() > static_cast<int>(sizeof(Bytes))) return nullptr;
  decoder.instruction.memory = {
      .route = MemoryEffect::Route::image,
      .kind = decoder.opcode() == Opcode::suld ? AccessKind::load : AccessKind::store,
      .space = Space::global};

  Execute execute = execute_sust;
  if (decoder.name() == "sured") {
    access.reduction = static_cast<SurfaceAccess::Reduction>(
        require_one_of(decoder, {"add", "min", "max", "and", "or"}));
    decoder.instruction.memory.order = Order::relaxed;
    execute = execute_sured;
  }
  set_settings(decoder, access);
  if (decoder.name() == "suld") {
    decoder.output(0, access.type);
    bind_location(decoder, 1, access.geometry, Type::s32);
    return execute_suld;
  }
  bind_location(decoder, 0, access.geometry, Type::s32);
  bind_elements(decoder, decoder.operand(1), 0, access.elements, access.type);
  return execute;
}

}  // namespace emulator::isa
