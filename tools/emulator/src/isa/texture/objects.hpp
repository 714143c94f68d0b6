// Texture and surface objects: the runtime makes them, and kernels name them by their handles.
#pragma once

#include <driver_types.h>
#include <texture_types.h>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/grid.hpp"

namespace emulator::isa {

// One level of a mipmap, or the whole of any other resource, as rows of texels in global memory.
struct Image {
  std::uint64_t address = 0;
  std::uint64_t pitch = 0;           // from one row to the next, in bytes
  std::array<int, 3> size{1, 1, 1};  // in texels
  int layers = 1;                    // each face of a cubemap counts as one

  std::array<int, 3>
      extent{};  // what txq and suq give: the layers come after the last axis, then 0

  [[nodiscard]] std::uint64_t row_address(int y, int z, int layer) const {
    return address + ((static_cast<std::uint64_t>(layer) * size[2] + z) * size[1] + y) * pitch;
  }
};

struct TexelFormat {
  cudaChannelFormatKind kind = cudaChannelFormatKindNone;  // signed, unsigned or float
  unsigned channels = 0;
  unsigned channel_bits = 0;

  [[nodiscard]] unsigned bytes() const { return channels * channel_bits / 8; }
  // Of a channel of 8 or 16 bits: the value that a normalized read gives as 1.
  [[nodiscard]] float largest_integer() const {
    return static_cast<float>((1 << (channel_bits - (kind == cudaChannelFormatKindSigned))) - 1);
  }
};

struct ImageObject {
  enum class Kind : std::uint8_t { texture, surface };
  Kind kind = Kind::texture;
  bool destroyed = false;
  TexelFormat format;
  std::vector<Image> levels;
  cudaTextureDesc sampling{};  // with the modes that really apply

  // As the program gave them.
  cudaResourceDesc resource{};
  cudaTextureDesc description{};
  std::optional<cudaResourceViewDesc> view;
};

// Returns its handle, which is never 0 and never used again.
std::uint64_t add_object(Machine& machine, ImageObject object);
// Null if no object of this kind ever had the handle.
ImageObject* find_object(const Machine& machine, std::uint64_t handle, ImageObject::Kind kind);
// For an instruction: ends the grid with a report unless the handle is that of a live object.
const ImageObject& live_object(Warp& warp, const Instruction& instruction, std::uint64_t handle,
                               ImageObject::Kind kind);

}  // namespace emulator::isa
