#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "tools/harness/machine.hpp"
#include "tools/harness/report.hpp"
#include "tools/harness/text.hpp"

namespace lab {
namespace {

// The step and its check come first, and the note last. Between them are figures.
using Line = std::vector<std::string>;

const char* check_text(const Row& row) {
  if (!row.skipped.empty()) return "skipped";
  if (row.verdict.outcome == Outcome::inconclusive) return "-";
  return row.verdict.outcome == Outcome::right ? "right" : "WRONG";
}

std::string rate_text(double per_second) {
  if (per_second >= 1e9) return fmt::format("{:.1f} G/s", per_second / 1e9);
  return fmt::format("{:.1f} M/s", per_second / 1e6);
}

std::string ratio_text(double ratio, const std::string& against) {
  return ratio < 0.1 ? fmt::format("{:.2g}x {}", ratio, against)
                     : fmt::format("{:.2f}x {}", ratio, against);
}

Line times_of(const Report& report, const Row& row) {
  Line line(4);
  if (row.timing) {
    line[0] = fmt::format("{:.3f} ms +-{:2.0f}%", row.timing->ms, 50 * row.timing->spread);
    line[1] = rate_text(row.per_second);
  }
  if (row.share_of_peak > 0) line[2] = fmt::format("{:.0f}%", 100 * row.share_of_peak);
  if (const Row* baseline = report.baseline_of(row))
    line[3] = ratio_text(row.per_second / baseline->per_second, baseline->name);
  return line;
}

std::string count_text(double count) {
  if (count >= 1e6) return fmt::format("{:.1f}M", count / 1e6);
  if (count >= 1e4) return fmt::format("{:.0f}k", count / 1e3);
  return count > 0 ? fmt::format("{:.0f}", count) : "";
}

std::string mean_text(double total, double count) {
  return count > 0 ? fmt::format("{:.1f}", total / count) : "";
}

std::string estimate_text(double ms) {
  if (ms >= 1) return fmt::format("{:.1f} ms", ms);
  return fmt::format("{:.{}f} us", 1e3 * ms, ms < 0.1 ? 1 : 0);
}

Line counts_of(const Report& report, const Row& row) {
  const Counts counts = row.counts.value_or(Counts{});
  const std::optional<double> ms = row.estimated_ms();
  const auto comparison = report.estimated_comparison(row);
  return {ms ? estimate_text(*ms) : "",
          comparison ? ratio_text(comparison->ratio, comparison->against) : "",
          count_text(counts.launches),
          count_text(counts.instructions),
          mean_text(counts.active_lanes, counts.instructions),
          count_text(counts.global_requests),
          mean_text(counts.global_sectors, counts.global_requests),
          count_text(counts.shared_wavefronts),
          count_text(counts.atomics),
          count_text(counts.barriers),
          count_text(counts.double_operations),
          count_text(counts.bytes_copied)};
}

std::vector<Line> headings() {
  if (!emulated())
    return {{"step", "check", "time", "rate", "of peak", "ratio to baseline", "note"}};
  return {{"", "", "estimated", "estimated", "", "warp", "active", "global", "sectors", "shared",
           "", "", "double", "bytes", ""},
          {"step", "check", "time", "ratio", "launches", "instr.", "lanes", "requests", "/request",
           "wavefronts", "atomics", "barriers", "ops", "copied", "note"}};
}

Line line_of(const Report& report, const Row& row) {
  Line line = emulated() ? counts_of(report, row) : times_of(report, row);
  line.insert(line.begin(), {row.name + (row.baseline ? " (baseline)" : ""), check_text(row)});
  line.push_back(printable(row.skipped.empty() ? row.verdict.note : row.skipped));
  return line;
}

// Pads the cells into columns, and leaves out a column with nothing under its heading.
std::string aligned(const std::vector<Line>& rows) {
  std::vector<Line> lines = headings();
  lines.insert(lines.end(), rows.begin(), rows.end());
  const std::size_t columns = lines[0].size();
  std::vector<std::size_t> widths(columns);
  for (std::size_t c = 0; c < columns; ++c) {
    const auto filled = [c](const Line& line) { return !line[c].empty(); };
    if (std::ranges::none_of(rows, filled)) continue;
    for (const Line& line : lines) {
      widths[c] = std::max(widths[c], line[c].size());
    }
  }
  std::string text;
  for (const Line& line : lines) {
    for (std::size_t c = 0; c < columns; ++c) {
      if (widths[c] == 0) continue;
      const bool is_figure = c >= 2 && c + 1 < columns;
      text += is_figure ? fmt::format("  {:>{}}", line[c], widths[c])
                        : fmt::format("  {:<{}}", line[c], widths[c]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    if (!text.empty()) text += '\n';
  }
  return text;
}

std::string about_estimates(const Report& report) {
  std::string text, left_out;
  for (const Row& row : report.rows) {
    if (!row.counts) continue;
    if (!row.counts->not_estimated.empty())
      left_out += fmt::format("{} has no estimate, since it calls {}.\n", row.name,
                              row.counts->not_estimated);
    if (!row.estimated_ms()) continue;
    const std::optional<double> error = row.counts->median_error;
    text = "Estimates cover kernels and copies, and none of the host's own work. ";
    text += error ? fmt::format("Their median error is {:.0f}%.\n", 100 * *error)
                  : "They were not verified on this card.\n";
  }
  return text + left_out;
}

}  // namespace

std::optional<Report::Comparison> Report::estimated_comparison(const Row& row) const {
  const std::optional<double> ms = row.estimated_ms();
  if (!ms || row.baseline) return std::nullopt;
  std::optional<Comparison> to_baseline, to_first_step;
  for (const Row& other : rows) {
    const std::optional<double> other_ms = other.estimated_ms();
    if (!other_ms) continue;
    const Comparison comparison{other.name, *other_ms / *ms};
    if (std::ranges::count(row.against, other.name) != 0) {
      if (!to_baseline || comparison.ratio < to_baseline->ratio) to_baseline = comparison;
    } else if (!to_first_step && !other.baseline && other.against == row.against && &other < &row) {
      to_first_step = comparison;
    }
  }
  if (to_baseline && to_baseline->against == row.name) return std::nullopt;
  return to_baseline ? to_baseline : to_first_step;
}

const Row* Report::baseline_of(const Row& row) const {
  const Row* fastest = nullptr;
  for (const Row& other : rows) {
    if (std::ranges::count(row.against, other.name) == 0 || other.per_second == 0) continue;
    if (fastest == nullptr || other.per_second > fastest->per_second) fastest = &other;
  }
  return row.timing && fastest != &row ? fastest : nullptr;
}

std::string to_table(const Report& report) {
  std::vector<Line> lines;
  lines.reserve(report.rows.size());
  for (const Row& row : report.rows) lines.push_back(line_of(report, row));
  std::string text = report.lesson + ": " + std::to_string(report.n) + " " + report.unit + " on " +
                     report.device + "\n";
  text += aligned(lines);
  for (const std::string& remark : report.remarks) text += printable(remark) + "\n";
  text += about_estimates(report);
  if (emulated() && !emulator_is_checking()) {
    text +=
        "The emulator's checking was off (LAB_CHECK=0): races and uninitialized values went "
        "unseen.\n";
  }
  return text;
}

}  // namespace lab
