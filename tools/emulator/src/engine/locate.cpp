// Finds the regions that a warp's addresses fall in, and checks that they stay inside.
#include <algorithm>

#include "engine/access.hpp"
#include "engine/machine.hpp"

namespace emulator {
namespace {

// The first lane's access.
struct Request {
  Access& access;
  unsigned lane;
  Space space;
  std::uint64_t address;

  [[noreturn]] void fail(BadAccess::Cause cause, const Region* region) const {
    fail_access({access.warp, access.instruction, access.kind, access.lane_of_thread(lane), cause,
                 space, address, access.bytes, region});
  }
};

[[gnu::always_inline]] inline Region* global_region(const Request& request) {
  Block& block = request.access.warp.block;
  Region*& last = block.recent_regions[request.access.instruction.id % block.recent_regions.size()];
  if (last != nullptr && last->holds(request.address, 1)) [[likely]]
    return last;
  last = block.grid.machine.memory.find(request.address);
  return last != nullptr ? last : block.grid.machine.memory.nearest(request.address);
}

// Also turns a generic address into one in the region's own space.
[[gnu::always_inline]] inline Region& find_region(Request& request) {
  const Access& access = request.access;
  Grid& grid = access.warp.block.grid;
  if (const Space window = space_of(request.address); window != Space::global) {
    const std::uint64_t offset = request.address - window_of(window, grid.serial);
    const bool is_generic = request.space == Space::generic;
    request.space = window;
    // A kernel takes a pointer that it is passed to be global, and may not use a generic access.
    if (!is_generic || offset > UINT32_MAX) request.fail(BadAccess::Cause::other_grid, nullptr);
    request.address = offset;
  }
  if (request.space == Space::generic) request.space = Space::global;
  if (request.space == Space::param && request.address >= first_local_address) {
    request.space = Space::local;
  }

  Region* region = request.space == Space::shared ? access.warp.block.shared_region(request.address)
                   : request.space == Space::local
                       ? access.warp.frame->local_region(request.address)
                   : request.space == Space::param ? &grid.parameters
                                                   : global_region(request);
  if (region == nullptr || !region->holds(request.address, access.bytes)) [[unlikely]] {
    request.fail(BadAccess::Cause::out_of_bounds, region);
  }
  if ((request.address & (access.bytes - 1)) != 0) [[unlikely]] {
    request.fail(BadAccess::Cause::misaligned, region);
  }
  if (access.kind != AccessKind::load &&
      (region->space == Space::constant || region->space == Space::param)) {
    request.fail(BadAccess::Cause::read_only, region);
  }
  return *region;
}

// Leaves out the lanes that are outside the region, or misaligned, or very far from the first.
template <class Address>
[[gnu::noinline]] void find_shape(Shape& shape, const Access& access,
                                  const Address* __restrict base, Mask lanes) {
  constexpr std::uint64_t reach = 1 << 29;
  const Address leaders_base = base[first_lane(lanes)];
  const Address below = std::min(access.start, reach);
  const Address span = below + std::min(access.region->size - access.bytes - access.start, reach);
  const std::uint32_t bytes = access.bytes;
  lanes &= lanes_where([&](unsigned lane) {
    const Address distance = base[lane] - leaders_base;
    return (distance + below <= span) & ((distance & (bytes - 1)) == 0);
  });
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const auto distance = static_cast<std::int32_t>(base[lane] - leaders_base);
    shape.distance[lane] = (lanes & lane_bits[lane]) != 0 ? distance : 0;
  }
  shape.lanes = lanes;
  shape.bytes = bytes;
  shape.lane_stride = access.region->lane_stride;
  shape.complete();
}

template <class Address>
[[gnu::always_inline]] inline bool has_shape(const Shape& shape, const Access& access,
                                             const Address* __restrict base, Mask lanes) {
  const Region& region = *access.region;
  if (shape.lanes != lanes || shape.bytes != access.bytes ||
      shape.lane_stride != region.lane_stride || access.start + shape.lowest >= region.size ||
      access.start + shape.highest + access.bytes > region.size) {
    return false;
  }
  return (lanes & lanes_that_differ(base, base[first_lane(lanes)], shape.distance)) == 0;
}

template <class Address>
[[gnu::always_inline]] inline void locate_lanes(Access& access, const Addresses& addresses,
                                                Mask lanes) {
  const auto* base = static_cast<const Address*>(addresses.base);
  const unsigned leader = first_lane(lanes);
  Request request{access, leader, addresses.space,
                  static_cast<Address>(base[leader] + addresses.offset)};
  Region& region = find_region(request);
  access.region = &region;
  access.start = region.index_of(request.address);

  Shape& shape = access.warp.block.shapes->place_for(access.instruction.id, lanes,
                                                     access.kind == AccessKind::load);
  if (!has_shape(shape, access, base, lanes)) [[unlikely]]
    find_shape(shape, access, base, lanes);
  access.shape = &shape;
  access.offset = shape.offset.data();
  access.start += leader * region.lane_stride;
  access.lanes = shape.lanes;
  access.follows = shape.follows;
  access.repeats = shape.repeats;
  if (region.lazy != nullptr) [[unlikely]] {
    access.for_each_run([&](Range run) { region.lazy->prepare(run); });
  }
}

}  // namespace

void fail_access(const BadAccess& access) {
  access.warp.block.observers.on_bad_access(access);
  const bool misaligned = access.cause == BadAccess::Cause::misaligned;
  throw GridFailure{misaligned ? Fault::misaligned_address : Fault::illegal_address};
}

void locate(Access& access, const Addresses& addresses, Mask lanes) {
  if (addresses.width == 4) {
    locate_lanes<std::uint32_t>(access, addresses, lanes);
  } else {
    locate_lanes<std::uint64_t>(access, addresses, lanes);
  }
}

}  // namespace emulator
