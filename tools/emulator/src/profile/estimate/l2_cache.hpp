// The L2 cache, by sectors. It lasts from one launch to the next.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "engine/grid.hpp"
#include "profile/estimate/constants.hpp"
#include "profile/estimate/traffic.hpp"

namespace emulator::profile {

// The part of a warp's access that lies in one line, and that the L1 cache has passed on.
struct Request {
  const Region* region;
  std::uint64_t line;  // its address, over its size
  std::uint32_t instruction;
  std::uint32_t clock;  // of the warp, from its block's start
  std::uint16_t wave;   // of the block
  AccessKind kind;
  bool may_be_in_l1;
  std::uint8_t sectors, whole_sectors;  // a bit for each
  std::uint8_t bytes;
  std::uint16_t hot_cycles;  // in sixteenths
};

// One launch's use of the cache. Its requests may be served in shards, side by side.
class L2Use;

class L2Cache {
 public:
  explicit L2Cache(const Constants& constants) : constants_(constants) {}

  static void add_allocation(const Allocation& allocation);
  void note_copied_to(const Allocation& allocation, Range bytes);
  void clear();

 private:
  friend L2Use;
  struct Line;
  struct Lines;
  // Like the L1, it forgets a line once enough others have come in. Each bucket counts for itself.
  struct alignas(64) Bucket {
    std::uint32_t now = 1 << 20;
    std::uint64_t now_in_l1 = 0;  // counts, in fractions, the lines that come into the L1 caches
  };

  [[nodiscard]] bool holds(const Line& line, std::uint64_t number, const Bucket& bucket) const;

  const Constants& constants_;
  const double lines_in_bucket_ = constants_.card.l2_bytes / 128.0 / Shard::bucket_count;
  std::array<Bucket, Shard::bucket_count> buckets_{};
};

class L2Use {
 public:
  L2Use(L2Cache& cache, const Grid& grid, std::uint32_t l1_lines);

  void serve(std::span<const Request> requests, Shard shard);

  [[nodiscard]] FarTraffic traffic_of(const Instruction& instruction) const;
  [[nodiscard]] double hottest_cycles() const;  // the most that atomics keep one part of it busy
  [[nodiscard]] double touched_bytes() const;
  // Brings the managed memory that it has touched to the device. Returns the cycles for that.
  double take_page_faults() const;  // NOLINT(modernize-use-nodiscard)

 private:
  struct alignas(64) Totals {
    std::vector<FarTraffic> traffic;  // by instruction, from the first of `ids_`
    std::uint64_t hottest = 0;
    std::uint64_t new_lines = 0;
    std::set<std::pair<const Region*, std::uint64_t>> managed_pieces;
  };

  void read(const Request& request, L2Cache::Line& line, bool is_isolated,
            FarTraffic& traffic) const;
  static void write(const Request& request, L2Cache::Line& line, bool is_isolated,
                    FarTraffic& traffic);
  std::int64_t chance_to_miss_l1(L2Cache::Line& line, L2Cache::Bucket& bucket) const;

  L2Cache& cache_;
  const std::uint32_t launch_;
  const std::pair<std::uint32_t, std::uint32_t> ids_;
  const std::uint32_t l1_lifetime_;                 // 0 if no multiprocessor gets a second block
  std::array<Totals, Shard::bucket_count> totals_;  // by the shard's first bucket
};

}  // namespace emulator::profile
