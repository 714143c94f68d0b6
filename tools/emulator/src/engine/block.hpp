#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "engine/journal.hpp"
#include "engine/launch.hpp"
#include "engine/observer.hpp"
#include "engine/shape.hpp"
#include "engine/warp.hpp"

namespace emulator {

// How long a block's turn may last. Work is counted in instructions, once for each warp.
struct Turn {
  std::uint64_t work;
  std::uint32_t slice;  // the work after which a warp that is in a loop lets the next one run
  // For a turn in order: the work with no need for that, after which the block rejoins the others.
  std::uint64_t free_work = UINT64_MAX;
};

// A Block, with its warps, frames and regions, is used again for a later block of the same grid.
struct alignas(64) Block {
  explicit Block(Grid& grid);
  void start(std::uint64_t block_rank, Journal& first_journal);

  enum class State : std::uint8_t {
    running,
    needs_order,  // a warp has come to an instruction that must run in order
    spinning,     // it waits for something that it cannot change itself
    ended
  };
  // Runs the warps in turn, and leaves in `state` why it stopped.
  void take_turn(Journal& turns_journal, const Turn& turn);

  [[nodiscard]] bool has_polled() const { return std::ranges::any_of(warps, &Warp::polled); }

  // The __shared__ variable that an address in shared memory belongs to or lies close to, or null.
  Region* shared_region(std::uint32_t address) {
    const std::uint32_t slot = address >> SharedVariable::slot_bits;
    return slot < shared_by_slot_.size() && shared_by_slot_[slot] ? shared_by_slot_[slot]
                                                                  : add_shared_region(slot);
  }

  Grid& grid;
  const Observers& observers;
  Journal* journal = nullptr;    // of the turn that it is taking
  ShapeCache* shapes = nullptr;  // of the host's thread on which it is taking that
  State state = State::ended;
  std::uint64_t rank = 0;  // in the grid, with x changing fastest
  Dim3 index;
  std::vector<Warp> warps;
  unsigned live_threads = 0;
  std::vector<std::unique_ptr<Region>> shared;  // each is made when it is first touched

  std::uint64_t cycles = 0;         // that clock() has counted
  std::uint64_t changes = 0;        // to memory, by instructions that run in order
  std::uint64_t work_at_order = 0;  // the journal's, when it last ran one of those
  // Where instructions' last global accesses fell, by the low bits of their ids.
  std::array<Region*, 64> recent_regions{};

  struct Barrier {
    unsigned arrived = 0;
    unsigned expected = 0;         // 0 stands for all the live threads
    unsigned votes = 0;            // true predicates, for bar.red
    std::array<Mask, 32> lanes{};  // of each warp, that have arrived
  };
  std::array<Barrier, barriers_per_block> barriers;

  // The first thread that ended while others were, or went on to be, at a barrier.
  struct EarlyEnd {
    unsigned thread;
    const Instruction* by;  // the branch that led it to the end
    unsigned threads = 0;   // that had ended when the barrier let the others go; 0 until it has
    const Instruction* barrier = nullptr;
  };
  std::optional<EarlyEnd> early_end;

  Attachments attachments;

 private:
  State run_warps(const Turn& turn, std::size_t most_journal_bytes);
  Region* add_shared_region(std::uint32_t slot);

  std::vector<Region*> shared_by_slot_;
  std::deque<std::vector<Code::Constant>> shared_storage_;
  std::uint64_t memory_generation_ = 0;
  unsigned next_warp_ = 0;  // where the last pass over the warps was cut short
};

}  // namespace emulator
