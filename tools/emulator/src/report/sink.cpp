#include "report/sink.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "report/format.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace emulator {
namespace {

constexpr unsigned max_reports = 10;

// A thread that is stopped at a fault may hold the lock of either stream.
void print(const std::string& text) {
  if (ftrylockfile(stdout) == 0) {
    std::fflush(stdout);
    funlockfile(stdout);
  }
  dprintf(STDERR_FILENO, "%s", text.c_str());
}

}  // namespace

bool Sink::report(Diagnostic diagnostic) {
  if (!is_new(diagnostic) || is_allowed(diagnostic.line) || is_allowed(diagnostic.other_line)) {
    return false;
  }
  if (options_.warnings_are_errors) diagnostic.severity = Severity::error;
  // Warnings leave room for the first error.
  errors_ += diagnostic.severity == Severity::error ? 1 : 0;
  if (written_ + (has_errors() ? 0 : 1) >= max_reports) {
    if (!std::exchange(has_left_some_out_, true))
      remark("there are more reports, which are left out");
    return false;
  }
  ++written_;
  write(diagnostic);
  return true;
}

void Sink::write(const Diagnostic& diagnostic) const {
  print(options_.as_json ? as_json(diagnostic) : as_text(diagnostic));
}

void Sink::remark(const std::string& text) const {
  print(options_.as_json ? to_text({{"severity", "note"}, {"message", text}}) + '\n'
                         : fmt::format("note: {}\n", text));
}

bool Sink::is_allowed(SourceLine line) const {
  return line && std::ranges::any_of(options_.allowed, [&](const AllowedLine& allowed) {
           return allowed.number == line.number && is_named(*line.file, allowed.file);
         });
}

bool Sink::is_new(const Diagnostic& diagnostic) {
  const auto [first, second] = std::minmax(diagnostic.line, diagnostic.other_line);
  if (diagnostic.problem == Problem::data_race || diagnostic.problem == Problem::unfinished_copy) {
    // Data that a faulty flag guards races too, and one of its notes is on that flag.
    const auto is_known = [&](SourceLine line) { return line && racing_lines_.contains(line); };
    const auto is_on_flag = [&](const Note& note) {
      return note.line != first && note.line != second && is_known(note.line);
    };
    if (((!first || is_known(first)) && is_known(second)) ||
        std::ranges::any_of(diagnostic.notes, is_on_flag))
      return false;
    racing_lines_.insert({first, second});
  }
  // A read that comes too early finds nothing there. The race is the bug, and has the right advice.
  const bool follows_from_race = diagnostic.problem == Problem::uninitialized_value &&
                                 diagnostic.line && racing_lines_.contains(diagnostic.line);
  return !follows_from_race && seen_.emplace(diagnostic.problem, first, second).second;
}

}  // namespace emulator
