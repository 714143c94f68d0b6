#include "profile/memory_cost.hpp"

#include <algorithm>
#include <utility>

namespace emulator::profile {
namespace {

// Whether every lane reads the same address as the lane `distance` away.
template <unsigned distance>
bool lanes_pair_up(const Access& access) {
  const Mask unpaired = lanes_where(
      [&](unsigned lane) { return access.offset[lane ^ distance] != access.offset[lane]; });
  const Mask lower = distance == 1 ? 0x5555'5555 : 0x3333'3333;
  return (unpaired & lower & access.lanes & access.lanes >> distance) == 0;
}

bool fits_in_one_row_of_banks(const Access& access) {
  return access.shape->highest - access.shape->lowest <=
         static_cast<std::int32_t>((banks - 1) * bank_bytes);
}

[[gnu::noinline]] Cost count_wavefronts(const Access& access, unsigned unit) {
  const bool is_atomic = access.kind == AccessKind::atomic;
  // Wider accesses are served half or a quarter of the warp at a time.
  const unsigned bank_groups = banks * bank_bytes / unit;
  unsigned lanes_together = bank_groups;
  if (unit > bank_bytes && access.instruction.is_plain(AccessKind::load) &&
      (lanes_pair_up<1>(access) || lanes_pair_up<2>(access))) {
    lanes_together *= 2;
  }
  Cost cost{0, 0};
  for (unsigned first = 0; first < warp_size; first += lanes_together) {
    const Mask lanes = access.lanes & (all_lanes >> (warp_size - lanes_together) << first);
    if (lanes == 0) continue;
    std::array<std::uint8_t, banks> turns_of_bank{};
    for_each_distinct(access, lanes, unit, [&](unsigned lane, Mask same) {
      turns_of_bank[access.index(lane) % (banks * bank_bytes) >> std::countr_zero(unit)] +=
          is_atomic ? std::popcount(same) : 1;
    });
    cost.actual += std::ranges::max(turns_of_bank);
    ++cost.ideal;
  }
  return cost;
}

// A request's costs depend on little but its shape, which has mostly been seen before.
std::uint64_t key_of(const Access& access, unsigned unit, std::uint64_t first_byte) {
  const unsigned kind = unsigned{access.kind == AccessKind::atomic} << 1 |
                        unsigned{access.instruction.is_plain(AccessKind::load)};
  return access.shape->hash + (first_byte << 8 | unit << 2 | kind) * 0x9e3779b97f4a7c15;
}

template <class Known>
Known& place_for(std::uint64_t key) {
  // On the heap, since a library that is loaded late, as by Python, has little room of this kind.
  thread_local const auto known = std::make_unique<std::array<Known, 1024>>();
  return (*known)[key >> 54];
}

[[gnu::noinline]] void find_lines(const Access& access, std::int64_t first_byte,
                                  Footprint& footprint) {
  Lanes<std::int32_t> lines;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    lines[lane] = static_cast<std::int32_t>((first_byte + access.offset[lane]) >>
                                            std::countr_zero(cache_line_bytes));
  unsigned count = 0, sectors = 0, bytes = 0;
  for (Mask rest = access.lanes; rest != 0;) {
    const std::int32_t line = lines[first_lane(rest)];
    const Mask lanes = rest & lanes_where([&](unsigned lane) { return lines[lane] == line; });
    rest &= ~lanes;
    std::array<std::uint32_t, cache_line_bytes / sector_bytes> touched{};  // a bit for each byte
    for (const unsigned lane : EachLane{lanes}) {
      const unsigned byte = (first_byte + access.offset[lane]) & (cache_line_bytes - 1);
      touched[byte / sector_bytes] |= ~0U >> (sector_bytes - access.bytes) << byte % sector_bytes;
    }
    unsigned some = 0, whole = 0, in_line = 0;
    for (unsigned sector = 0; sector < touched.size(); ++sector) {
      some |= unsigned{touched[sector] != 0} << sector;
      whole |= unsigned{~touched[sector] == 0} << sector;
      in_line += std::popcount(touched[sector]);
    }
    footprint.all_parts[count++] = {line, lanes, static_cast<std::uint8_t>(some),
                                    static_cast<std::uint8_t>(whole),
                                    static_cast<std::uint8_t>(in_line)};
    sectors += std::popcount(some);
    bytes += in_line;
  }
  footprint.line_count = count;
  footprint.sectors = {sectors, (bytes + sector_bytes - 1) / sector_bytes};
}

}  // namespace

const Footprint& footprint_of(const Access& access) {
  const unsigned first_byte = (access.region->address + access.start) % cache_line_bytes;
  const std::uint64_t key = key_of(access, access.bytes, first_byte);
  auto& footprint = place_for<Footprint>(key);
  if (footprint.key != key) {
    footprint.key = key;
    find_lines(access, first_byte, footprint);
    footprint.wavefronts = wavefronts_of(access).actual;
  }
  return footprint;
}

Cost wavefronts_of(const Access& access, unsigned bytes) {
  const bool is_atomic = access.kind == AccessKind::atomic;
  const unsigned unit = std::max({access.bytes, bytes, bank_bytes});
  if (access.is_contiguous() && access.bytes == unit) return {unit / bank_bytes, unit / bank_bytes};
  if (unit == bank_bytes && !is_atomic && fits_in_one_row_of_banks(access)) return {1, 1};

  struct Known {
    std::uint64_t key;
    Cost cost;
  };
  const std::uint64_t key = key_of(access, unit, access.start % bank_bytes);
  auto& slot = place_for<Known>(key);
  if (slot.key != key) slot = {key, count_wavefronts(access, unit)};
  return slot.cost;
}

unsigned distinct_addresses(const Access& access) {
  if (access.has_one_address()) return 1;
  struct Known {
    std::uint64_t key;
    unsigned count;
  };
  auto& slot = place_for<Known>(access.shape->hash);
  if (slot.key != access.shape->hash) {
    slot = {access.shape->hash, 0};
    for_each_distinct(access, access.lanes, access.bytes, [&](unsigned, Mask) { ++slot.count; });
  }
  return slot.count;
}

}  // namespace emulator::profile
