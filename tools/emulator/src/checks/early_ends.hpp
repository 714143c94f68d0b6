// A barrier does not wait for threads that have ended, and that is no fault. But it may be why a
// later read finds nothing, or races, and the report should then say so.
#pragma once

#include <map>

#include "engine/describe.hpp"

namespace emulator {

constexpr const char* early_end_fix =
    "threads that have ended do not do their share, and a barrier does not wait for them. Let "
    "every "
    "thread reach each __syncthreads(), and guard only its loads and stores.";

class EarlyEndWatcher : public Observer {
 public:
  struct Notes : std::map<std::uint64_t, Note> {};  // on a journal and on a grid, by block

  void on_block_end(Block& block) override {
    if (!block.early_end || block.early_end->threads == 0) return;
    Notes& notes = block.journal->attachments.get<Notes>();
    if (notes.size() < max_blocks_for_each_journal) {
      if (const auto note = early_end_note(block)) notes.emplace(block.rank, *note);
    }
  }

  void on_merge(Grid& grid, Journal& journal) override {
    Notes* found = journal.attachments.find<Notes>();
    if (found == nullptr) return;
    Notes& all = grid.attachments.get<Notes>();
    if (all.size() < max_blocks) all.merge(*found);
    if (all.size() < max_blocks) found->clear();
  }

 private:
  static constexpr std::size_t max_blocks_for_each_journal = 4;
  static constexpr std::size_t max_blocks = 256;
};

// Null unless some of the block's threads ended before a barrier.
inline const Note* early_end_in(const Grid& grid, std::uint64_t block_rank) {
  const auto* notes = grid.attachments.find<EarlyEndWatcher::Notes>();
  return notes != nullptr && notes->contains(block_rank) ? &notes->at(block_rank) : nullptr;
}

}  // namespace emulator
