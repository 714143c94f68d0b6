// What a warp knows to have happened, beyond what barriers tell it. Its lanes share this.
#pragma once

#include <memory>
#include <optional>

#include "checks/races/stamp.hpp"
#include "report/source.hpp"

namespace emulator::races {

// A fence takes a snapshot of all that came before it. A strong write then leaves that at its
// address, a strong read of the address picks it up, and the reader's own fence completes the link.
struct Clocks {
  VectorClock observed;    // all that its reads have picked up
  VectorClock acquired;    // of that, what a fence or an acquire has followed
  VectorClock from_block;  // what it had from its own block, for which a block's fence will do
  VectorClock counted;     // what it had from a counter, as in the last-block pattern
  VectorClock fenced_for_block;   // the snapshot at the last fence of any scope
  VectorClock fenced_for_device;  // and at the last one of a wider scope than the block

  // For reports.
  SourceLine flag_line;  // of the last read of a flag or a counter
  Time flag_time = 0;
  const std::byte* flag = nullptr;
  SourceLine narrow_fence;  // which the flag's writer used, or this warp has used since

  void join(const Clocks& other);
};

// From when a thread took a lock until its next fences.
struct Gap {
  static constexpr Time never = UINT32_MAX;

  std::uint64_t family;
  std::uint32_t thread;
  SourceLine line;
  Time taken;
  Time fenced_for_block = never;
  Time fenced_for_device = never;
};

// A word that the warp has changed with a compare-and-swap or an exchange. It proves to be a lock
// when the warp puts its value back.
struct HeldLock {
  const std::byte* word;
  std::uint64_t free_value;
  Gap gap;
  std::optional<Gap> last_holders_gap;  // none until it has been seen to be a lock
};

// When lanes met in warp operations that left other lanes out.
struct PartialMeetings {
  std::shared_ptr<Lanes<Lanes<Time>>> synced;  // when each last heard from each other one
  Lanes<Time> exchanged{};
  Time last = 0;
};

struct Knowledge {
  Clocks clocks;
  std::optional<HeldLock> lock;
  std::shared_ptr<PartialMeetings> meetings;
};

// For what logged accesses may still refer to.
template <class T>
T& own_copy(std::shared_ptr<T>& shared) {
  if (shared.use_count() != 1)
    shared = shared ? std::make_shared<T>(*shared) : std::make_shared<T>();
  return *shared;
}

}  // namespace emulator::races
