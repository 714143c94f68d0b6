#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "report/diagnostic.hpp"

namespace emulator {

// Takes every diagnostic, and writes those that say something new to standard error.
class Sink {
 public:
  struct AllowedLine {
    std::string file;  // its path, or the last parts of that
    std::uint32_t number;
  };
  struct Options {
    bool as_json = false;
    bool warnings_are_errors = false;
    std::vector<AllowedLine> allowed;
  };

  explicit Sink(Options options) : options_(std::move(options)) {}

  // Each place is reported once, and there are at most ten reports. Returns whether it was written.
  bool report(Diagnostic diagnostic);
  // For what ends the program, which must always be explained.
  void write(const Diagnostic& diagnostic) const;
  // A line that is no report.
  void remark(const std::string& text) const;

  [[nodiscard]] bool has_errors() const { return errors_ != 0; }

 private:
  [[nodiscard]] bool is_allowed(SourceLine line) const;
  bool is_new(const Diagnostic& diagnostic);

  Options options_;
  unsigned errors_ = 0;
  unsigned written_ = 0;
  bool has_left_some_out_ = false;
  std::set<std::tuple<Problem, SourceLine, SourceLine>> seen_;
  std::set<SourceLine> racing_lines_;
};

}  // namespace emulator
