// Records one block for ./lab debug: the one that the first report names, or else the first.
//
// Which block draws a report is not known until it has run, and the program must run only once. So
// every block that the selection allows is recorded, and at the end of each round the records of
// those that have ended are dropped, unless a checker suspects one of their threads. That is
// slow, so once a long run has used up an allowance, only a grid's first and last blocks are.
#pragma once

#include <map>
#include <mutex>

#include "engine/machine.hpp"
#include "record/block_record.hpp"
#include "record/selection.hpp"
#include "record/stepper.hpp"
#include "support/json.hpp"

namespace emulator::record {

class Recorder : public StepObserver<Recorder> {
 public:
  Recorder(Machine& machine, const Insight& insight);

  // A repeat draws no new report, but it must be counted, and may be the launch that is wanted.
  void on_repeat_offered(const Operation& /*operation*/, const Operation& /*earlier*/,
                         bool& is_refused) override {
    is_refused |= launches_selected_ < selection_.launch.value_or(0);
  }
  void on_repeat(Operation& operation, const Operation& /*earlier*/) override {
    count_launch(operation);
  }
  void on_grid_start(Grid& grid) override;
  void on_block_start(Block& block) override;
  void on_block_end(Block& block) override;
  void on_round_end(Grid& grid) override { sift(grid); }
  void on_grid_pause(Grid& grid) override { sift(grid); }
  void on_report(const Diagnostic& diagnostic) override;
  void on_program_end(std::optional<int> status) override;

 private:
  using RecordPointer = std::shared_ptr<BlockRecord>;

  // On a grid whose blocks are recorded.
  struct Watched {
    std::shared_ptr<LaunchNames> names;
    std::uint64_t max_steps;  // for a block that is recorded just in case
    std::optional<std::uint64_t> only_block;
    bool has_fallback;
    std::uint64_t work_counted;
    std::mutex lock;
    std::map<std::uint64_t, RecordPointer> records;  // by the block's rank
  };
  struct LaunchCount {
    std::string kernel;
    std::uint64_t launches = 0;
    std::uint64_t blocks = 0;  // in its first
  };

  LaunchCount& count_launch(const Operation& operation);
  void sift(Grid& grid);
  [[nodiscard]] Json describe_launch(std::uint64_t operation) const;

  const Insight insight_;
  const Selection selection_;
  Machine& machine_;

  std::vector<LaunchCount> kernels_;
  // For each operation, its index in that, and which launch of the kernel it was.
  std::map<std::uint64_t, std::pair<std::size_t, std::uint64_t>> launches_;
  std::uint64_t launches_selected_ = 0;
  std::uint64_t work_watched_ = 0;

  RecordPointer fallback_;  // for a run with no report
  std::map<std::pair<std::uint64_t, std::uint64_t>, RecordPointer>
      suspects_;  // by operation and rank
  RecordPointer reported_;
  bool has_error_ = false;  // in that block, so that no other need be recorded
  std::vector<Diagnostic> reports_;
};

}  // namespace emulator::record
