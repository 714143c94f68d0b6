// The steps of one block, up to a limit. They are kept in chunks, and when there are too many the
// oldest chunk that does not matter becomes a gap. What matters is the start and the end; the first
// time that each line is run; the first NaN and the first unset value; and what a race was for.
#pragma once

#include <list>
#include <memory>
#include <set>

#include "record/gap.hpp"
#include "record/launch_names.hpp"
#include "record/packed_steps.hpp"

namespace emulator::record {

class BlockRecord {
 public:
  struct Chunk {
    PackedSteps steps;
    std::optional<Gap> gap;  // in place of the steps
    bool matters = false;
    std::uint64_t first_step = 0;
  };

  BlockRecord(std::shared_ptr<LaunchNames> names, std::uint64_t rank, std::uint64_t max_steps)
      : names(std::move(names)), rank(rank), max_steps(max_steps) {}

  void add(const Step& step);
  // Keeps the steps that have touched this address since the round began.
  void keep_touches_of(std::uint64_t address);
  void end_round() { steps_before_round_ = steps_seen_; }
  // Turns one chunk into a gap. False if none can go.
  bool leave_some_out();

  [[nodiscard]] const std::list<Chunk>& chunks() const { return chunks_; }
  [[nodiscard]] std::uint64_t bytes() const { return kept_.bytes; }

  const std::shared_ptr<LaunchNames> names;
  const std::uint64_t rank;
  const std::uint64_t max_steps;
  bool has_ended = false;

 private:
  struct Amount {
    std::uint64_t steps = 0, bytes = 0;
  };

  // Unless those that matter already take this share of the room.
  void mark(Chunk& chunk, double share);
  bool is_first_of_its_kind(const Step& step);

  std::list<Chunk> chunks_;
  Amount kept_;
  std::uint64_t steps_seen_ = 0;
  std::uint64_t steps_before_round_ = 0;
  std::uint64_t chunks_that_matter_ = 0;

  std::set<SourceLine> lines_seen_;
  std::set<std::uint64_t> addresses_kept_;
  bool has_seen_nan_ = false;
  bool has_seen_unset_ = false;
};

}  // namespace emulator::record
