// How far a block's asynchronous copies have got, and which of its threads know that.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "checks/races/thread_order.hpp"

namespace emulator::copies {

using races::Time;

// A thread waits for each of these apart from the others.
enum class Stream : std::uint8_t {
  pieces,       // cp.async
  bulk_loads,   // bulk copies that a barrier object counts
  bulk_reads,   // those in groups, until they have read their sources
  bulk_writes,  // and until they have written their targets
};

// Names a copy. The batch counts the commits and waits of that thread and stream before it.
struct Ticket {
  std::uint32_t batch;
  std::uint16_t thread;  // in the block
  Stream stream;
  bool operator==(const Ticket&) const = default;
};

// Lanes of one warp that have seen something complete.
struct Sighting {
  unsigned warp;
  Mask lanes;
  Time time;
  SourceLine line;
};

// A barrier object, from when it was initialized.
struct Barrier {
  struct Pass : Sighting {
    std::uint32_t phases;  // that were complete
  };
  std::uint32_t phases = 0;
  std::uint32_t forgotten_phases = 0;  // whose passes are no longer kept
  std::deque<Pass> passes;
};

// The copies of one thread and stream. Each list is in order of batches.
struct Queue {
  struct Wait : Sighting {
    std::uint32_t batch;  // the last that it completed
  };
  struct Tie {
    std::uint32_t batch;  // the last that the phase waits for
    std::uint32_t phase;
    std::shared_ptr<Barrier> barrier;
  };
  struct LastWait {
    std::uint32_t batch;  // the last that had been started
    unsigned groups_left;
    SourceLine line;
  };

  std::uint32_t batch = 1;            // of its next copy
  std::uint32_t forgotten = 0;        // batches up to this one are so old that they count as done
  std::vector<std::uint32_t> groups;  // the last batch of each that has not been waited for
  std::vector<Wait> waits;
  std::vector<Tie> ties;
  std::optional<LastWait> last_wait;

  // The first that covers the batch, or null.
  [[nodiscard]] const Wait* wait_for(std::uint32_t batch) const;
  [[nodiscard]] const Tie* tie_of(std::uint32_t batch) const;
};

class Ledger {
 public:
  explicit Ledger(const Block& block)
      : order_(races::order_of(block)), queues_(block.warps.size() * warp_size) {}

  void clear();
  void follow(const CopyStep& step);
  void follow(const BarrierStep& step);

  [[nodiscard]] const Queue& queue(unsigned thread, Stream stream) const {
    return queues_[thread][static_cast<std::size_t>(stream)];
  }
  [[nodiscard]] Ticket next_ticket(unsigned thread, Stream stream) const {
    return {queue(thread, stream).batch, static_cast<std::uint16_t>(thread), stream};
  }
  [[nodiscard]] Time now() const { return order_.now(); }

  // The lanes of a warp for which a copy is complete. `for_good` says that it is for all the block.
  struct Knowers {
    Mask lanes = 0;
    bool for_good = false;
  };
  [[nodiscard]] Knowers knowers_of(Ticket ticket, unsigned warp, Mask wanted) const;
  // Those of `wanted` that come after the sighting.
  [[nodiscard]] Mask lanes_after(const Sighting& sighting, unsigned warp, Mask wanted) const;

 private:
  Queue& edit(const Warp& warp, unsigned lane, Stream stream) {
    return queues_[warp.index * warp_size + lane][static_cast<std::size_t>(stream)];
  }
  void wait(const CopyStep& step, Stream stream);
  void add_passes(const Queue::Tie& tie, unsigned warp, Mask wanted, Knowers& knowers) const;

  const races::BlockOrder& order_;
  std::vector<std::array<Queue, 4>> queues_;                              // by thread and stream
  std::unordered_map<std::uint32_t, std::shared_ptr<Barrier>> barriers_;  // by address
};

}  // namespace emulator::copies
