// The frame of an exercise's check. A check file defines `lab::check_answer`, which makes an input,
// calls the answer through `Attempt::run` and judges the result. The frame calls it at many sizes,
// which are the same on the emulator and on a GPU.
#pragma once

#include <cstdint>
#include <string>

#include "common/inputs.hpp"
#include "tools/harness/arrays.hpp"
#include "tools/harness/timing.hpp"

namespace lab {

// The sizes that follow the small ones, each with up to 999 added by the seed.
struct CheckedSizes {
  // Here the emulator counts what the answer does, for the demands in exercises.ini.
  std::size_t counted = 70'000;
  // Past the grids that a learner might fix, as in <<<1024, 1024>>>. 0 leaves it out.
  std::size_t large = 0;
  // For an answer whose fixed grid is larger still, the judge raises the large size up to this.
  std::size_t most = 0;
};

struct Attempt {
  std::size_t n;
  std::uint64_t seed;
  bool is_counted = false;
  // What a demand "for each element" is divided by. A check sets it if its input is not n long.
  std::size_t elements = n;
  // A check that tries several inputs at each size should try few at this one.
  bool is_large = false;

  bool wants_counts = is_counted;
  int calls = 0;
  double ms = 0;
  std::string counts = "null";  // as JSON

  // Calls the answer, and waits for the device. Only the first call is counted and timed.
  void run(const Action& answer);

  // Names the input that comes next. A failure's message then starts "with <input>:", in place of
  // "with n = 33:".
  static void announce(const std::string& input);

  // A whole number in [0, limit). Sums and products of small ones are exact even as floats.
  [[nodiscard]] int number(std::uint64_t index, int limit) const {
    return static_cast<int>(random_bits(seed, index) % limit);
  }

  // A whole number from -limit to limit. It is never 0, so leaving one out always shows.
  [[nodiscard]] int nonzero(std::uint64_t index, int limit) const {
    const int value = number(index, 2 * limit) - limit;
    return value < 0 ? value : value + 1;
  }
};

Verdict check_answer(Attempt& attempt);

// A check may define this too. Otherwise the defaults hold.
CheckedSizes checked_sizes();

}  // namespace lab
