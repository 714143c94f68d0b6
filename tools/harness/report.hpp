// What a run found, and its two printed forms.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/harness/counts.hpp"
#include "tools/harness/timing.hpp"
#include "tools/harness/verdict.hpp"

namespace lab {

struct Row {
  std::string name;
  bool baseline = false;
  std::string skipped{};  // the reason, if it was
  Verdict verdict{};
  std::optional<Timing> timing{};
  std::optional<Counts> counts{};
  double per_second = 0;
  double share_of_peak = 0;
  std::vector<std::string> against{};  // the ratio is to the fastest of these that ran

  [[nodiscard]] std::optional<double> estimated_ms() const {
    return counts && verdict.outcome != Outcome::wrong ? counts->estimated_ms : std::nullopt;
  }
};

struct Report {
  std::string lesson;
  std::vector<std::string> arguments;
  std::string device{};
  std::uint64_t n = 0;
  std::string unit{};  // what n counts
  std::vector<Row> rows{};
  std::vector<Field> fields{};
  std::vector<std::string> remarks{};  // sentences under the table

  // The baseline that `row` is compared with, or null.
  [[nodiscard]] const Row* baseline_of(const Row& row) const;

  struct Comparison {
    std::string against;
    double ratio;
  };
  // By the estimates. If none of its baselines has one, the first step with the same baselines
  // stands in for them.
  [[nodiscard]] std::optional<Comparison> estimated_comparison(const Row& row) const;
};

std::string to_table(const Report& report);
std::string to_json(const Report& report);

}  // namespace lab
