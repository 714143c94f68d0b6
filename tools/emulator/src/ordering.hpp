// Says whether an earlier access happened before what the running thread does now.
//
// A block has a clock, which ticks at every barrier, fence and atomic. Barriers order a block or a
// warp. Beyond that, a thread publishes what came before a fence by a later atomic, and any thread
// whose own atomic then touches the same place has acquired it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "scheduler.hpp"

namespace emulator::races {

class Ordering {
 public:
  [[nodiscard]] std::uint32_t clock() const { return clock_; }

  void begin_grid() {
    published_.clear();
    releases_at_.clear();
  }

  void begin_block() {
    clock_ = last_barrier_ = 1;
    has_fence_ = false;
    acquired_.clear();
    if (has_warp_sync_) warp_syncs_ = {};
    has_warp_sync_ = false;
  }

  void barrier() { last_barrier_ = ++clock_; }

  void sync_warp(unsigned warp, unsigned lanes) {
    has_warp_sync_ = true;
    ++clock_;
    LaneClocks* rows = &warp_syncs_[std::size_t{warp} * warp_size];
    LaneClocks known{};  // what any member knew, all of them know now
    for (int lane = 0; lane < warp_size; ++lane) {
      if ((lanes >> lane & 1) == 0) continue;
      for (int other = 0; other < warp_size; ++other) {
        known[other] = std::max(known[other], rows[lane][other]);
      }
      known[lane] = clock_;
    }
    for (int lane = 0; lane < warp_size; ++lane) {
      if ((lanes >> lane & 1) != 0) rows[lane] = known;
    }
  }

  void fence() {
    has_fence_ = true;
    published_[block.serial].fences.push_back(tick());
  }

  void atomic(const void* address) {
    if (const auto found = releases_at_.find(address); found != releases_at_.end()) {
      acquired_[address].push_back({tick(), address, found->second});
    }
    if (has_fence_) {
      published_[block.serial].releases.push_back({tick(), address, ++releases_at_[address]});
    }
  }

  [[nodiscard]] bool happened_before(std::uint32_t serial, unsigned thread,
                                     std::uint32_t clock) const {
    if (serial < block.first_serial) return true;  // an earlier grid, or no access at all
    const Moment access{thread, clock, 0};
    if (serial == block.serial && is_past(access)) return true;
    const auto found = published_.find(serial);
    if (found == published_.end()) return false;
    const auto& [fences, releases] = found->second;
    return std::ranges::any_of(releases, [&](const Exchange& release) {
      return is_acquired(release) && std::ranges::any_of(fences, [&](const Moment& fence) {
               return precedes(access, fence) && precedes(fence, release.when);
             });
    });
  }

 private:
  struct Moment {
    unsigned thread;
    std::uint32_t clock;
    std::uint32_t last_barrier;
  };

  // An atomic that released or acquired, and the number of releases at its address by then.
  struct Exchange {
    Moment when;
    const void* address;
    std::uint32_t releases;
  };

  struct Published {
    std::vector<Moment> fences;
    std::vector<Exchange> releases;
  };

  using LaneClocks = std::array<std::uint32_t, warp_size>;

  Moment tick() { return {block.thread->id, clock_++, last_barrier_}; }

  static bool precedes(const Moment& a, const Moment& b) {
    return a.thread == b.thread ? a.clock <= b.clock : a.clock < b.last_barrier;
  }

  // Whether a moment in the running block is behind the running thread.
  [[nodiscard]] bool is_past(const Moment& moment) const {
    const unsigned self = block.thread->id;
    if (moment.thread == self || moment.clock < last_barrier_) return true;
    return moment.thread / warp_size == self / warp_size &&
           moment.clock < warp_syncs_[self][moment.thread % warp_size];
  }

  [[nodiscard]] bool is_acquired(const Exchange& release) const {
    const auto found = acquired_.find(release.address);
    return found != acquired_.end() &&
           std::ranges::any_of(found->second, [&](const Exchange& acquire) {
             return acquire.releases >= release.releases && is_past(acquire.when);
           });
  }

  std::uint32_t clock_ = 0;
  std::uint32_t last_barrier_ = 0;
  bool has_fence_ = false;
  bool has_warp_sync_ = false;
  std::array<LaneClocks, most_threads> warp_syncs_{};       // when each thread last met each lane
  std::unordered_map<std::uint32_t, Published> published_;  // by block
  std::unordered_map<const void*, std::uint32_t> releases_at_;
  std::unordered_map<const void*, std::vector<Exchange>> acquired_;  // by the running block
};

}  // namespace emulator::races
