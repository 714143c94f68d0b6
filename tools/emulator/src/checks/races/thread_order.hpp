// The order between a kernel's threads.
//
// Each block has a clock, which ticks at every barrier, fence and release, and each access has the
// time at which it was made. Barriers and __syncwarp need only the time at which they last
// happened. Anything else passes vector clocks on; see knowledge.hpp.
#pragma once

#include <array>
#include <map>
#include <unordered_map>
#include <vector>

#include "checks/races/accessor.hpp"
#include "checks/races/idioms.hpp"
#include "engine/access.hpp"
#include "engine/asynchronous.hpp"

namespace emulator::races {

// What has been released at one address.
struct Flag {
  VectorClock released;
  std::uint64_t last_block = 0;  // to release there, as its key in a VectorClock
  Past writers;                  // the families that have
  SourceLine narrow_fence;       // that kept the last writer from releasing it all
  std::optional<Gap> gap;        // of the last holder, if it is a lock
};

// On an allocation.
struct Flags : std::map<std::uint64_t, Flag> {};

class BlockOrder {
 public:
  explicit BlockOrder(const Block& block)
      : member_(member_of(block.grid.operation)), warps_(block.warps.size()) {}

  void start(const Block& block);

  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] Time barrier() const { return barrier_; }
  [[nodiscard]] Accessor accessor(unsigned warp, What what) const {
    const WarpOrder& order = warps_[warp];
    Accessor made;
    made.stamp = {first_thread_ + warp * warp_size, now_, what};
    made.first_of_block = first_thread_;
    made.barrier = barrier_;
    made.synced = order.synced;
    made.exchanged = order.exchanged;
    made.member = &member_;
    made.knowledge = order.knowledge.get();
    return made;
  }
  [[nodiscard]] const std::shared_ptr<Knowledge>& knowledge_of(unsigned warp) const {
    return warps_[warp].knowledge;
  }

  void arrive_at_barrier(const Warp& warp, unsigned barrier, Mask lanes);
  [[nodiscard]] bool holds_whole_block(const Block& block, unsigned barrier) const {
    return block.barriers[barrier].arrived == block.live_threads && !arrived_.contains(barrier);
  }
  void complete_barrier(const Block& block, unsigned barrier);
  void meet_in_warp(const WarpOperation& meeting);
  void fence(const Warp& warp, const Instruction& instruction, Mask lanes);
  void follow(const BarrierStep& step);
  void release(const Access& access);  // for a strong write
  void observe(const Access& access);  // for a strong read whose value is used

  // Notes a load that the multiprocessor may cache. Returns Accessor::cached_lanes.
  Mask note_cached(const Access& access);

  // All that happened before what these lanes do next.
  VectorClock snapshot(unsigned warp, Mask lanes);
  // The warp comes after all this from now on.
  void acquire(unsigned warp, const VectorClock& clock);

 private:
  struct WarpOrder {
    Time synced = 0;
    Time exchanged = 0;
    std::shared_ptr<Knowledge> knowledge;  // null while there is none
  };

  // What has been released at a barrier object.
  struct Phases {
    VectorClock complete, current;
  };

  Knowledge& edit(unsigned warp);
  Lanes<Time> times_known_to(unsigned warp, Mask lanes);
  void take_snapshot(Clocks& clocks, const Warp& warp, const Instruction& instruction, Mask lanes);
  void release_at(const Access& access, std::uint64_t index, const Clocks& clocks);
  std::array<Flag*, 2> flags_at(const Region& region, std::uint64_t index);
  void note_lock_taken(const Access& access);
  void note_lock_released(const Access& access);

  const Member& member_;
  std::uint32_t first_thread_ = 0;
  Time now_ = 0;
  Time barrier_ = 0;
  std::vector<WarpOrder> warps_;
  bool has_knowledge_ = false;  // false while all that follows is empty, and no warp has any

  std::map<unsigned, Clocks> arrived_;                    // at each barrier, with bar.arrive
  std::unordered_map<const std::byte*, Flag> released_;   // to this block alone
  std::unordered_map<std::uint64_t, Time> cached_lines_;  // when each was first read
  std::map<std::uint32_t, Phases> barrier_objects_;       // by address
  Time counter_read_at_ = 0;
};

inline BlockOrder& order_of(const Block& block) { return block.attachments.get<BlockOrder>(block); }

}  // namespace emulator::races
