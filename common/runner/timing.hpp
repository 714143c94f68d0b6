// Repeated timing of one piece of work. docs/measuring.md gives the reasons for the method.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace lab {

using Action = std::function<void()>;

enum class Clock : std::uint8_t {
  events,  // for work queued on the device
  wall,    // for host code, and for whole jobs with their copies
};

struct Timing {
  double ms;      // the median
  double spread;  // the interquartile range, as a share of the median
  std::uint64_t repeats;
};

// Device memory that timing takes for itself.
std::size_t cache_flush_bytes();

// Waits for the device before it starts the clock and before it stops it.
double wall_ms(const Action& run);

// Does the work once, and returns its milliseconds.
using Stopwatch = std::function<double()>;

Stopwatch timed(const Action& run, Clock clock);

// Call it after a warm-up. `prepare` may be empty. With no count of repeats, it repeats for about
// a third of a second.
Timing time_repeats(const Action& prepare, const Stopwatch& timed_run,
                    std::optional<std::uint64_t> repeats);

struct Contestant {
  Action prepare;
  Stopwatch timed_run;
};

// The same for several, which take turns, so that a machine whose speed drifts treats all alike.
std::vector<Timing> time_in_turns(const std::vector<Contestant>& contestants,
                                  std::optional<std::uint64_t> repeats);

}  // namespace lab
