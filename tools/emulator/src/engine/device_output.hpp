#pragma once

#include <cstdio>
#include <string>

#include "engine/journal.hpp"

namespace emulator {

// What kernels have printed. It waits here until the host synchronizes, as on a GPU.
class DeviceOutput {
 public:
  void take_from(Journal& journal, std::size_t capacity) {
    printed_ += journal.printed;
    failed_assertions_ += journal.failed_assertions;
    journal.printed.clear();
    journal.failed_assertions.clear();
    // The buffer is circular: when it is full, the oldest output is lost.
    if (printed_.size() > 2 * capacity)
      printed_.erase(0, printed_.find('\n', printed_.size() - capacity) + 1);
  }

  void flush() {
    if (!printed_.empty()) std::fwrite(printed_.data(), 1, printed_.size(), stdout);
    if (!failed_assertions_.empty()) std::fputs(failed_assertions_.c_str(), stderr);
    *this = {};
  }

  [[nodiscard]] bool is_empty() const { return printed_.empty(); }

 private:
  std::string printed_;
  std::string failed_assertions_;
};

}  // namespace emulator
