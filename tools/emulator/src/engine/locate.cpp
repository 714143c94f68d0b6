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
    fail_access({access.warp, access.instruction, access.kind, lane, cause, space, address,
                 access.bytes, region});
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

[[gnu::always_inline]] inline void find_runs(Access& access) {
  const auto step_to = [&](unsigned lane) {
    return access.offset[lane] - access.offset[(lane - 1) % warp_size];
  };
  Lanes<std::int32_t> steps;
#pragma GCC unroll 32
  for (unsigned lane = 0; lane < warp_size; ++lane) steps[lane] = step_to(lane);
  const Mask pairs = access.lanes & access.lanes << 1;
  const auto bytes = static_cast<std::int32_t>(access.bytes);
  access.follows = pairs & lanes_where([&](unsigned lane) { return steps[lane] == bytes; });
  access.repeats = pairs & lanes_where([&](unsigned lane) { return steps[lane] == 0; });
}

// The loops here have no branches, so that the compiler makes vector instructions of them.
template <class Address>
[[gnu::always_inline]] inline void locate_lanes(Access& access, const Addresses& addresses,
                                                Mask lanes) {
  const auto* __restrict base = static_cast<const Address*>(addresses.base);
  const unsigned leader = first_lane(lanes);
  const Address leaders_base = base[leader];
  Request request{access, leader, addresses.space,
                  static_cast<Address>(leaders_base + addresses.offset)};
  Region& region = find_region(request);
  access.region = &region;
  access.start = region.index_of(request.address);

  // A lane that is very far from the leader is left for another access, like one that is outside.
  constexpr std::uint64_t reach = 1 << 29;
  const Address below = std::min(access.start, reach);
  const Address span = below + std::min(region.size - access.bytes - access.start, reach);
  const std::uint32_t bytes = access.bytes;
  const Mask inside = lanes_where([&](unsigned lane) {
    const Address distance = base[lane] - leaders_base;
    return (distance + below <= span) & ((distance & (bytes - 1)) == 0);
  });
  lanes &= inside;
  access.lanes = lanes;

  const std::uint32_t stride = region.lane_stride;
  access.start += leader * stride;
  std::uint32_t steps_differ = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const std::uint32_t offset =
        static_cast<std::uint32_t>(base[lane] - leaders_base) + (lane - leader) * stride;
    access.offset[lane] = static_cast<std::int32_t>((lanes & lane_bits[lane]) != 0 ? offset : 0);
    steps_differ |= offset ^ lane * bytes;
  }
  if (steps_differ == 0 && lanes == all_lanes) {
    access.follows = ~Mask{1};
    access.repeats = 0;
  } else {
    find_runs(access);
  }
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
