// The words of a report on an asynchronous copy.
#pragma once

#include "checks/copies/marks.hpp"

namespace emulator::copies {

// An access to bytes that a copy may not have finished with.
struct EarlyUse {
  const Access& access;
  unsigned lane;  // of the thread that makes it
  std::uint64_t address;
  Ticket ticket;
  SourceLine copy_line;
  bool is_of_source;
};

Diagnostic explain(const EarlyUse& use, const Ledger& ledger);

// The block ends while a bulk copy may still be reading its shared memory.
Diagnostic explain_early_end(const Block& block, Ticket ticket, SourceLine copy_line,
                             const Ledger& ledger);

// A bulk copy reads what a store wrote, with no proxy fence in between.
Diagnostic explain_missing_fence(const Access& copy, SourceLine store_line);

}  // namespace emulator::copies
