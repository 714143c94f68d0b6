// On a GPU that drives a display, a watchdog stops any kernel that runs for a few seconds. So long
// work is cut into slices, with a launch for each:
//
//   for (Slices slice(n); slice.next();) kernel<<<blocks, threads>>>(slice.first(), slice.last());
//
// If there are many slices, a terminal shows the progress. For that to be true to the work, wait
// for each slice before moving to the next.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>

// Either slice takes under a second, even on a laptop's GPU.
constexpr std::uint64_t max_double_slice = 1 << 28;
constexpr std::uint64_t max_float_slice = std::uint64_t{1} << 31;

class Slices {
 public:
  explicit Slices(std::uint64_t count, std::uint64_t max_size = max_double_slice)
      : count_(count),
        max_size_(max_size),
        show_progress_(count > 16 * max_size && isatty(STDERR_FILENO) != 0) {}

  // Moves to the next slice. False if there is none.
  bool next() {
    first_ = last_;
    last_ = std::min(first_ + max_size_, count_);
    if (show_progress_) print_progress();
    return first_ < last_;
  }

  [[nodiscard]] std::uint64_t first() const { return first_; }
  [[nodiscard]] std::uint64_t last() const { return last_; }  // one past the end
  [[nodiscard]] std::uint64_t size() const { return last_ - first_; }

 private:
  void print_progress() const {
    if (first_ < count_) {
      std::fprintf(stderr, "\r%3d%%", static_cast<int>(100 * first_ / count_));
    } else {
      std::fputs("\r    \r", stderr);
    }
  }

  std::uint64_t count_;
  std::uint64_t max_size_;
  bool show_progress_;
  std::uint64_t first_ = 0;
  std::uint64_t last_ = 0;
};
