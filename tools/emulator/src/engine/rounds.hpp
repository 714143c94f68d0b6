#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "engine/grid.hpp"

namespace emulator {

// Runs the rounds of a grid; see grid.hpp. Each function throws what a block has thrown.
class Rounds {
 public:
  explicit Rounds(Grid& grid) : grid_(grid) {}

  [[nodiscard]] bool are_over() const { return grid_.blocks_ended == grid_.launch.grid.count(); }
  void run_one();

  // Lets as many blocks be resident as the card holds. False if that is no more than are.
  bool fill_the_card();

  void take_turn_in_order(Block& block, const Turn& turn);

 private:
  // One thread's part of a round: a resident block's turn, or else several blocks from their start.
  struct Task {
    Block* resident = nullptr;
    Range ranks;
    std::vector<std::unique_ptr<Block>> unfinished;
  };

  void retire_ended_blocks();
  void start_block_in_order();
  std::vector<Task> plan();
  void run_side_by_side(std::vector<Task>& tasks);
  void run(Task& task, Journal& journal, std::unique_ptr<Block>& spare);
  void commit(std::span<Journal* const> journals);
  void merge(Journal& journal);
  void run_those_that_need_order();
  std::unique_ptr<Block> idle_block();

  static constexpr unsigned max_tasks = 128;

  Grid& grid_;
  Journal journal_in_order_{false};
  std::vector<std::unique_ptr<Journal>> journals_;
  std::uint64_t window_ = max_tasks;  // how many blocks may be resident
  std::uint64_t blocks_per_task_ = 1;
  std::uint64_t work_per_task_ = 0;  // in the last round
  unsigned rounds_with_no_end_ = 0;

  std::vector<std::unique_ptr<Block>> spares_;  // one for each worker, which stays in its cache
  std::mutex idle_lock_;
  std::vector<std::unique_ptr<Block>> idle_;
};

}  // namespace emulator
