// With no GPU nothing can be timed, so the table shows what the emulator counts and estimates.
#pragma once

#include <optional>
#include <string>

#include "tools/harness/timing.hpp"

namespace lab {

// Totals over all of a step's kernels. docs/profile.md explains each.
struct Counts {
  double launches = 0;
  double instructions = 0;
  double active_lanes = 0;
  double global_requests = 0;
  double global_sectors = 0;
  double shared_wavefronts = 0;
  double atomics = 0;
  double barriers = 0;
  double double_operations = 0;
  double bytes_copied = 0;
  // What the step's own clock would read on a card. There is none for a step that runs on the host,
  // or calls a library whose time is not modelled.
  std::optional<double> estimated_ms{};
  std::string not_estimated{};           // such a library's function
  std::optional<double> median_error{};  // of estimates for this card, if it is known
};

// Runs the work as one range for a profiler: `./lab profile`, or Nsight Compute with
// `--profile-from-start off`. If `wants_counts`, and it is emulated, returns the counts.
std::optional<Counts> run_profiled(const Action& work, const Clock& clock, bool wants_counts);

}  // namespace lab
