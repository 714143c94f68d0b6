// How the steps share out their samples, and how the threads' sums are added up.
#pragma once

#include "common/owners.hpp"
#include "common/scratch.hpp"
#include "monte_carlo.hpp"

constexpr unsigned block_size = 256;
constexpr unsigned most_blocks = 1024;

using OnSlice = std::function<void(std::uint64_t first, std::uint64_t last)>;

// Memory that is allocated before any clock starts.
struct Workspace {
  Workspace();

  // Calls `launch(first, last)` for slices of [0, count). Each of the `blocks` blocks' threads must
  // add to its own entry of `partial`. Returns the total.
  Sums add_up(unsigned blocks, std::uint64_t count, const OnSlice& launch);

  lab::DevicePtr<Sums> partial;
  lab::Scratch scratch;  // Thrust's
};

// Blocks for `count` pieces of work: the same on every card, so that the sum is too.
unsigned blocks_to_share(std::uint64_t count);

// Calls `work(first, last)` for slices short enough for a display's watchdog, which stops a kernel
// after a few seconds. Shows progress on a terminal if there are many.
void in_slices(std::uint64_t count, std::uint64_t slice, const OnSlice& work);
