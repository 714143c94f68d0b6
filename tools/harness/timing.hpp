// Repeated timing of one piece of work. docs/measuring.md gives the reasons for the method.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace lab {

using Action = std::function<void()>;

// Does the work once, and returns its milliseconds.
using Clock = std::function<double(const Action& run)>;

// The clock for work that is queued on the device.
double event_ms(const Action& run);

// The clock for host code, and for whole jobs with their copies. It waits for the device before it
// starts and before it stops. On the emulator, both clocks give estimates.
double wall_ms(const Action& run);

struct Timing {
  double ms;      // the median
  double spread;  // the interquartile range, as a share of the median
  std::uint64_t repeats;
};

// Device memory that timing takes for itself.
std::size_t cache_flush_bytes();

// Work together with its clock.
using Stopwatch = std::function<double()>;

Stopwatch timed(const Action& run, const Clock& clock);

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
