#include "profile/estimate/block_model.hpp"

#include <utility>

#include "engine/machine.hpp"

namespace emulator::profile {

unsigned resident_blocks_of(const Grid& grid) {
  const std::uint64_t multiprocessors = grid.machine.card.multiprocessors;
  return (std::min(grid.launch.grid.count(), grid.max_resident) + multiprocessors - 1) /
         multiprocessors;
}

std::uint32_t l1_lines_for(const Grid& grid) {
  const Card& card = grid.machine.card;
  const std::uint64_t shared = grid.max_resident / card.multiprocessors *
                               (grid.block_needs.shared_bytes + card.reserved_shared_bytes());
  return (card.l1_bytes - std::min<std::uint64_t>(shared, card.shared_bytes_per_multiprocessor)) /
         cache_line_bytes;
}

BlockModel::BlockModel(const Plans& plans, const Block& block)
    : plans_(plans),
      l1_(l1_lines_for(block.grid) / resident_blocks_of(block.grid) + 1,
          block.grid.reach.communicates || block.warps.size() == 1 ? 0 : 4096),
      clocks_(block.warps.size()),
      wide_requests_(block.warps.size()) {}

void BlockModel::start(const Block& block) { wave_ = block.rank / block.grid.max_resident; }

Spread::BlockTimes BlockModel::end() {
  const Spread::BlockTimes times{static_cast<double>(std::ranges::max(clocks_)),
                                 static_cast<double>(std::exchange(all_paths_, 0)),
                                 static_cast<double>(std::exchange(work_, 0))};
  std::ranges::fill(clocks_, 0);
  std::ranges::fill(wide_requests_, WideRequests{});
  l1_.clear();
  last_store_ = {};
  return times;
}

// Lanes that update one word take turns, unless ptxas sees that they all do, and adds them up
// first.
unsigned BlockModel::hot_cycles(const Access& access, const LinePart& part) const {
  const bool is_float = ptx::is_float(access.instruction.type);
  const bool is_combined = !is_float && plans_[access.instruction].lowered.has_uniform_address &&
                           access.instruction.memory.update < Update::exch;
  int turns = 1;
  if (!is_combined && std::popcount(part.lanes) * access.bytes > part.bytes) {
    for_each_distinct(access, part.lanes, access.bytes,
                      [&](unsigned, Mask same) { turns = std::max(turns, std::popcount(same)); });
  }
  const double turn = is_float ? constants_.hot_float : constants_.hot_integer;
  return static_cast<unsigned>(
      16 *
      (std::max(turn, std::popcount(part.sectors) * constants_.hot_sector) + (turns - 1) * turn));
}

// The L1 cache joins a warp's stores to the same few lines, if they come straight after one
// another.
bool BlockModel::join_to_last_store(const Access& access, const Footprint& footprint,
                                    std::vector<Request>& requests) {
  if (access.kind == AccessKind::load && !plans_[access.instruction].lowered.follows_store)
    return false;
  const std::span<const LinePart> parts = footprint.parts();
  const LastStore last =
      std::exchange(last_store_, {access.kind == AccessKind::store ? &access.warp : nullptr,
                                  clocks_[access.warp.index], parts.size()});
  if (last_store_.warp == nullptr || last != last_store_ ||
      parts.size() >= WideRequests::least_lines || requests.size() < parts.size())
    return false;
  const std::span<Request> earlier = std::span(requests).last(parts.size());
  if (earlier[0].kind != AccessKind::store ||
      !std::ranges::equal(earlier, parts, {}, &Request::line,
                          [&](const LinePart& part) { return first_line_of(access) + part.line; }))
    return false;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Request& request = earlier[i];
    request.sectors |= parts[i].sectors;
    request.bytes = std::min(unsigned{request.bytes} + parts[i].bytes, cache_line_bytes);
    request.whole_sectors |= request.bytes >= std::popcount(request.sectors) * sector_bytes
                                 ? request.sectors
                                 : parts[i].whole_sectors;
  }
  return true;
}

bool BlockModel::note_revisit(const Access& access, const Footprint& footprint,
                              NearTraffic& traffic) {
  const std::span<const LinePart> parts = footprint.parts();
  stores_ += access.kind == AccessKind::load ? 0 : 1;
  if (parts.size() < WideRequests::least_lines) return false;
  const std::uint64_t first_line = first_line_of(access);
  const auto lines = static_cast<unsigned>(parts.size());
  const bool may_pass_stores = access.instruction.memory.cache == MemoryEffect::Cache::read_only;
  const unsigned lines_in_use = wide_requests_[access.warp.index].revisit(
      {first_line + parts.front().line, first_line + parts.back().line, lines,
       clocks_[access.warp.index] + (may_pass_stores ? 0 : stores_)});
  if (lines_in_use == 0) return false;
  traffic.revisited_lines += lines;
  traffic.lines_in_use += lines * lines_in_use;
  return true;
}

void BlockModel::add_global(const Access& access, const Footprint& footprint, NearTraffic& traffic,
                            std::vector<Request>& requests) {
  const MemoryEffect& effect = access.instruction.memory;
  const bool is_image = effect.route == MemoryEffect::Route::image;  // which comes a lane at a time
  const double share = is_image                 ? std::popcount(access.lanes) / double{warp_size}
                       : access.is_continuation ? 0
                                                : 1;
  const double cycles =
      is_image ? share * warp_size / 4
               : std::max(footprint.wavefronts * constants_.wavefront,
                          static_cast<double>(footprint.parts().size()) * constants_.l1_line);
  traffic.requests += share;
  traffic.l1_cycles += cycles;
  traffic.latency += share * constants_.l1_latency + cycles;

  if (join_to_last_store(access, footprint, requests)) return;
  const bool is_revisit = note_revisit(access, footprint, traffic);

  const bool uses_l1 = access.kind == AccessKind::load && !effect.is_strong() &&
                       effect.cache != MemoryEffect::Cache::bypass;
  const auto clock = static_cast<std::uint32_t>(clocks_[access.warp.index]);
  const std::uint64_t first_line = first_line_of(access);
  if (traffic.input == nullptr && access.kind == AccessKind::load)
    traffic.input = as_allocation(*access.region)->shared_from_this();
  if (access.kind == AccessKind::load) traffic.read_sectors += footprint.sectors.actual;
  bool misses = false, is_late = false;
  for (const LinePart& part : footprint.parts()) {
    unsigned sectors = part.sectors;
    if (uses_l1) {
      const L1Cache::Found found = l1_.read(first_line + part.line, sectors, clock);
      sectors = found.missing_sectors;
      is_late |= found.is_late;
    }
    if (sectors == 0) {
      traffic.revisits_in_l1 += is_revisit ? 1 : 0;
      continue;
    }
    misses = true;
    // Filled in place, since a copy of fields that have just been written is slow.
    Request& request = requests.emplace_back();
    request.region = access.region;
    request.line = first_line + part.line;
    request.instruction = access.instruction.id;
    request.clock = clock;
    request.wave = wave_;
    request.kind = access.kind;
    request.may_be_in_l1 = uses_l1;
    request.sectors = sectors;
    if (access.kind == AccessKind::load) continue;
    request.whole_sectors = part.whole_sectors;
    request.bytes = part.bytes;
    if (access.kind == AccessKind::atomic) request.hot_cycles = hot_cycles(access, part);
  }
  if (access.kind != AccessKind::store && (misses || is_late))
    (misses ? traffic.missing_requests : traffic.late_requests) += share;
}

void BlockModel::add_shared(const Access& access, Cost wavefronts, NearTraffic& traffic) const {
  const Instruction& instruction = access.instruction;
  const Lowered& lowered = plans_[instruction].lowered;
  double share = access.is_continuation || access.copied_from != nullptr ? 0 : 1;
  double cycles = wavefronts.actual * constants_.wavefront;
  if (access.kind == AccessKind::atomic) {
    const bool is_float = ptx::is_float(instruction.type);
    const bool is_combined = !is_float && lowered.has_uniform_address;
    cycles = (is_combined ? 1 : wavefronts.actual) *
             (is_float ? constants_.shared_float_atomic : constants_.shared_atomic);
  } else if (lowered.joined_bytes != 0 &&
             ((access.start - lowered.joined_offset) | access.shape->any_distance) %
                     lowered.joined_bytes ==
                 0) {
    share = 1.0 * access.bytes / lowered.joined_bytes;
    cycles = share * wavefronts_of(access, lowered.joined_bytes).actual * constants_.wavefront;
  } else if (instruction.matrix != nullptr && instruction.opcode == Opcode::wmma &&
             access.kind == AccessKind::load) {
    share /= 4;  // four of its parts make one ldmatrix
  }
  traffic.requests += share;
  traffic.l1_cycles += cycles;
  traffic.latency += share * constants_.shared_latency + cycles;
}

// A card keeps a word of each lane side by side, so lanes at different indices use different lines.
void BlockModel::add_local(const Access& access, NearTraffic& traffic) const {
  const auto& distance = access.shape->distance;
  unsigned lines = 0;
  for (Mask rest = access.lanes; rest != 0; ++lines) {
    rest &= lanes_where(
        [&, own = distance[first_lane(rest)]](unsigned lane) { return distance[lane] != own; });
  }
  const double cycles = std::max(constants_.wavefront, lines * constants_.l1_line) *
                        std::max(access.bytes / bank_bytes, 1U);
  traffic.requests += 1;
  traffic.l1_cycles += cycles;
  traffic.latency += constants_.l1_latency + cycles;
  if (access.kind == AccessKind::store) traffic.local_written_lines += lines;
}

// A constant at a fixed address is an operand of the instruction that uses it.
void BlockModel::add_constant(const Access& access, unsigned addresses,
                              NearTraffic& traffic) const {
  if (!access.instruction.in[0].is_register()) return;
  traffic.requests += 1;
  traffic.constant_cycles += addresses * constants_.constant_address;
  traffic.latency += constants_.constant_latency + addresses * constants_.constant_address;
}

}  // namespace emulator::profile
