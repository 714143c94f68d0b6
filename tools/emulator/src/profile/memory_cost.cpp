#include "profile/memory_cost.hpp"

#include <algorithm>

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

}  // namespace

TouchedLines::TouchedLines(const Access& access) {
  access.for_each_run([&](Range run) {
    for_each_piece<cache_line_bytes>(
        {access.region->address + run.first, run.count}, [&](std::uint64_t number, Range bytes) {
          LinePart& part = part_of(number);
          for_each_piece<sector_bytes>(bytes, [&](std::uint64_t sector, Range in_sector) {
            part.bytes[sector] |= UINT32_MAX >> (sector_bytes - in_sector.count) << in_sector.first;
          });
        });
  });
}

LinePart& TouchedLines::part_of(std::uint64_t number) {
  for (std::size_t i = count_; number >= lowest_ && number <= highest_ && i-- > 0;) {
    if (parts_[i].number == number) return parts_[i];
  }
  lowest_ = std::min(lowest_, number);
  highest_ = std::max(highest_, number);
  return parts_[count_++] = {number, {}};
}

Cost TouchedLines::sectors() const {
  unsigned sectors = 0, bytes = 0;
  for (const LinePart& part : parts()) {
    sectors += std::popcount(part.sectors());
    for (const std::uint32_t sector : part.bytes) bytes += std::popcount(sector);
  }
  return {sectors, (bytes + sector_bytes - 1) / sector_bytes};
}

Cost wavefronts_of(const Access& access) {
  const bool is_atomic = access.kind == AccessKind::atomic;
  const unsigned unit = std::max(access.bytes, bank_bytes);
  if (access.is_contiguous() && access.bytes == unit) return {unit / bank_bytes, unit / bank_bytes};
  if (unit == bank_bytes && !is_atomic && fits_in_one_row_of_banks(access)) return {1, 1};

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

unsigned distinct_addresses(const Access& access) {
  unsigned count = 0;
  for_each_distinct(access, access.lanes, access.bytes, [&](unsigned, Mask) { ++count; });
  return count;
}

}  // namespace emulator::profile
