#include "profile/estimate/l2_cache.hpp"

#include <cmath>

#include "profile/estimate/migration.hpp"
#include "profile/memory_cost.hpp"
#include "support/sparse_array.hpp"

namespace emulator::profile {
namespace {

constexpr unsigned lines_in_page = Shard::page_bytes / cache_line_bytes;
constexpr unsigned lines_served_together = 4;  // by the part of the cache that does their atomics

// DRAM gives two sectors at a time.
unsigned with_partners(unsigned sectors) {
  return sectors | (sectors & 0b0101) << 1 | (sectors & 0b1010) >> 1;
}

}  // namespace

struct L2Cache::Line {
  std::uint32_t used_at = 0;
  std::uint32_t launch = 0;  // to which all but `sectors[warm]` belongs
  std::uint32_t fetched_at = 0;
  std::uint32_t first_read_at = 0;  // on the L1 caches' count, of `readers`
  std::uint32_t hot_cycles = 0;
  std::uint16_t wave = 0, readers = 0;
  std::array<std::uint8_t, 2> sectors{};  // by Start
  std::uint8_t dirty = 0, unfilled = 0, written_bytes = 0;
  bool is_isolated = false;
  bool was_fetched_warm = false;
};

// On an allocation.
struct L2Cache::Lines {
  using Page = std::array<Line, lines_in_page>;
  explicit Lines(const Region& region)
      : first_page(region.address / Shard::page_bytes),
        pages(region.size / Shard::page_bytes + 2) {}
  Page& page_of(std::uint64_t line) { return pages.get(line / lines_in_page - first_page); }

  std::uint64_t first_page;
  SparseArray<Page> pages;
};

void L2Cache::add_allocation(const Allocation& allocation) {
  allocation.attachments.get<Lines>(allocation);
}

void L2Cache::clear() {
  for (Bucket& bucket : buckets_) bucket.now += static_cast<std::uint32_t>(2 * lines_in_bucket_);
}

void L2Cache::note_copied_to(const Allocation& allocation, Range bytes) {
  auto* lines = allocation.attachments.find<Lines>();
  if (lines == nullptr || allocation.host_can_reach()) return;
  if (bytes.count > constants_.card.l2_bytes) return clear();
  for_each_piece<cache_line_bytes>(
      {allocation.address + bytes.first, bytes.count}, [&](std::uint64_t number, Range) {
        Line& line = lines->page_of(number)[number % lines_in_page];
        line.used_at = ++buckets_[Shard::bucket_of(number * cache_line_bytes)].now;
        line.sectors[warm] = 0b1111;
      });
}

// A real cache has sets, which fill unevenly, so some lines go sooner than others.
bool L2Cache::holds(const Line& line, std::uint64_t number, const Bucket& bucket) const {
  const double luck = static_cast<double>(number * 0x9e3779b97f4a7c15 >> 56) / 256;
  const double spread = constants_.l2_misses_from - constants_.l2_hits_up_to;
  return bucket.now - line.used_at < lines_in_bucket_ * (constants_.l2_hits_up_to + luck * spread);
}

L2Use::L2Use(L2Cache& cache, const Grid& grid, std::uint32_t l1_lines)
    : cache_(cache),
      launch_(grid.operation.id),
      ids_(grid.reach.ids()),
      l1_lifetime_(grid.launch.grid.count() > cache.constants_.card.multiprocessors
                       ? 2 * l1_lines * cache.constants_.card.multiprocessors / Shard::bucket_count
                       : 0) {}

// Each block that has read the line of late may have been on the same multiprocessor.
std::int64_t L2Use::chance_to_miss_l1(L2Cache::Line& line, L2Cache::Bucket& bucket) const {
  if (line.readers == 0 ||
      bucket.now_in_l1 / FarTraffic::one - line.first_read_at >= l1_lifetime_) {
    line.readers = 0;
    line.first_read_at = bucket.now_in_l1 / FarTraffic::one;
  }
  const float others =
      static_cast<float>(line.readers) / static_cast<float>(cache_.constants_.card.multiprocessors);
  const auto chance = static_cast<std::int64_t>(FarTraffic::one / (1 + others + others * others));
  line.readers += line.readers != UINT16_MAX ? 1 : 0;
  bucket.now_in_l1 += chance;
  return chance;
}

void L2Use::read(const Request& request, L2Cache::Line& line, bool is_isolated,
                 FarTraffic& traffic) const {
  const bool is_late = request.wave == line.wave && request.clock <= line.fetched_at;
  for (const Start start : {cold, warm}) {
    const unsigned missing =
        with_partners(request.sectors & ~line.sectors[start]) & ~line.sectors[start];
    if (missing != 0 || (is_late && (start == cold || line.was_fetched_warm)))
      ++traffic[FarTraffic::waiting_lines + start];
    if (missing == 0) continue;
    traffic[FarTraffic::fetched_sectors + start] += std::popcount(missing);
    traffic[FarTraffic::isolated_reads + start] += is_isolated && missing != 0b1111 ? 1 : 0;
    line.sectors[start] |= missing;
    line.wave = request.wave;
    line.fetched_at = request.clock;
    line.was_fetched_warm = start == warm;
  }
}

void L2Use::write(const Request& request, L2Cache::Line& line, bool is_isolated,
                  FarTraffic& traffic) {
  const auto unfilled_sectors = [&] {
    const int count = std::popcount(line.unfilled);
    return line.written_bytes < count * sector_bytes ? count : 0;
  };
  const int earlier = unfilled_sectors();
  if (line.dirty == 0) line.is_isolated = is_isolated;
  traffic[FarTraffic::dirtied_sectors] +=
      std::popcount(static_cast<unsigned>(request.sectors & ~line.dirty));
  line.dirty |= request.sectors;
  line.unfilled |= request.sectors & ~line.sectors[cold];
  line.written_bytes = std::min<unsigned>(line.written_bytes + request.bytes, cache_line_bytes);
  for (std::uint8_t& sectors : line.sectors) sectors |= request.sectors;
  const int later = unfilled_sectors();
  traffic[FarTraffic::unfilled_sectors] += later - earlier;
  if (line.is_isolated) traffic[FarTraffic::isolated_writes] += int{later != 0} - int{earlier != 0};
}

[[gnu::flatten]] void L2Use::serve(std::span<const Request> requests, Shard shard) {
  Totals& totals = totals_[std::countr_zero(shard.buckets)];
  totals.traffic.resize(ids_.second - ids_.first + 1);
  for (const Request& request : requests) {
    const unsigned bucket_number = Shard::bucket_of(request.line * cache_line_bytes);
    if (!shard.has_bucket(bucket_number)) continue;
    auto* lines = request.region->attachments.find<L2Cache::Lines>();
    if (lines == nullptr) continue;  // it has been freed
    FarTraffic& traffic = totals.traffic[request.instruction - ids_.first];
    const int sectors = std::popcount(request.sectors);
    const MemoryKind memory = as_allocation(*request.region)->kind;
    if (memory == MemoryKind::pinned || memory == MemoryKind::registered) {
      traffic[FarTraffic::mapped_sectors] += sectors;
      continue;
    }

    L2Cache::Bucket& bucket = cache_.buckets_[bucket_number];
    L2Cache::Lines::Page& page = lines->page_of(request.line);
    const unsigned place = request.line % lines_in_page;
    L2Cache::Line& line = page[place];
    if (const bool is_held = cache_.holds(line, request.line, bucket);
        !is_held || line.launch != launch_) {
      line = {.launch = launch_,
              .wave = UINT16_MAX,
              .sectors = {0, is_held ? line.sectors[warm] : std::uint8_t{0}}};
      ++bucket.now;
      ++totals.new_lines;
      if (memory == MemoryKind::managed) {
        totals.managed_pieces.emplace(
            request.region,
            request.region->index_of(request.line * cache_line_bytes) / migrating_bytes);
      }
    }
    line.used_at = bucket.now;
    // DRAM is slower at a line whose neighbour is not wanted at about the same time.
    const bool is_isolated = place != 0 && bucket.now - page[place - 1].used_at > 8 * lines_in_page;

    if (request.kind != AccessKind::store) read(request, line, is_isolated, traffic);
    if (request.kind != AccessKind::load) write(request, line, is_isolated, traffic);
    if (request.kind == AccessKind::load) {
      const std::int64_t chance =
          request.may_be_in_l1 ? chance_to_miss_l1(line, bucket) : FarTraffic::one;
      traffic[FarTraffic::read_lines] += chance;
      traffic[FarTraffic::read_sectors] += chance * sectors;
      continue;
    }
    ++traffic[FarTraffic::written_lines];
    if (request.kind == AccessKind::store) {
      traffic[FarTraffic::whole_sectors] += std::popcount(request.whole_sectors);
      traffic[FarTraffic::partial_sectors] += sectors - std::popcount(request.whole_sectors);
      continue;
    }
    traffic[FarTraffic::atomic_sectors] += sectors;
    traffic[FarTraffic::hot_cycles] += request.hot_cycles;
    L2Cache::Line& first = page[place - place % lines_served_together];
    if (first.launch != launch_) first = {.launch = launch_};
    totals.hottest =
        std::max<std::uint64_t>(totals.hottest, first.hot_cycles += request.hot_cycles);
  }
}

FarTraffic L2Use::traffic_of(const Instruction& instruction) const {
  FarTraffic sum;
  for (const Totals& totals : totals_) {
    for (unsigned i = 0; i < FarTraffic::count && !totals.traffic.empty(); ++i) {
      sum[i] += totals.traffic[instruction.id - ids_.first].counts[i];
    }
  }
  return sum;
}

double L2Use::hottest_cycles() const {
  return static_cast<double>(std::ranges::max_element(totals_, {}, &Totals::hottest)->hottest) / 16;
}

double L2Use::take_page_faults() const {
  double cycles = 0;
  for (const Totals& totals : totals_) {
    for (const auto& [region, piece] : totals.managed_pieces) {
      if (region->size == 0) continue;
      cycles += migrate(*as_allocation(*region), {piece * migrating_bytes, 1},
                        Migration::fault_to_device, cache_.constants_);
    }
  }
  return cycles;
}

double L2Use::touched_bytes() const {
  std::uint64_t lines = 0;
  for (const Totals& totals : totals_) lines += totals.new_lines;
  return static_cast<double>(lines * cache_line_bytes);
}

}  // namespace emulator::profile
