// How a warp's addresses lie, as seen from its first lane's. An instruction nearly always has the
// shape that it had last time, so shapes are worked out once and then only recognized.
#pragma once

#include <cstdint>

#include "engine/lanes.hpp"

namespace emulator {

struct alignas(64) Shape {
  // Works out the rest from `distance`, `lanes`, `bytes` and `lane_stride`.
  void complete();

  Lanes<std::int32_t> distance;  // between the addresses; 0 in the lanes that take no part
  Lanes<std::int32_t> offset;    // between the bytes. In local memory each lane has its own
  Mask lanes = 0;
  std::uint32_t bytes = 0;  // for each lane
  std::uint32_t lane_stride = 0;

  Mask follows = 0;  // the lanes whose bytes come straight after those of the lane before
  Mask repeats = 0;  // and those whose bytes are the same
  std::int32_t lowest = 0, highest = 0;  // of the distances
  std::uint32_t any_distance = 0;        // their bits together, which shows their alignment
  std::uint64_t hash = 0;                // differs, in practice, whenever the shapes do
};

// Each of the host's threads has one.
struct ShapeCache {
  // The load and the store of a copy get different places, since both are in use at once.
  Shape& place_for(std::uint32_t instruction, Mask lanes, bool is_load) {
    return shapes[((instruction + (lanes * 0x9e3779b1U >> 25)) * 2 + is_load) % shapes.size()];
  }
  std::array<Shape, 2048> shapes;  // so that those of a long, unrolled loop do not share places
};

}  // namespace emulator
