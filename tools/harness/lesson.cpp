#include "tools/harness/lesson.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <system_error>

#include "common/check.hpp"
#include "tools/harness/text.hpp"

namespace lab {
namespace {

template <class Items>
std::vector<std::string> names_of(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

void run_and_wait(const Trial& trial) {
  if (trial.prepare) trial.prepare();
  wall_ms(trial.run);
}

}  // namespace

Lesson::Lesson(const char* name, const char* summary, std::vector<std::string> arguments,
               std::vector<Trap> traps)
    : options(name, summary), report_{name, std::move(arguments)}, traps_(std::move(traps)) {}

void Lesson::read_command_line() {
  bool listing = false;
  bool in_process = false;
  std::string trap;
  std::uint64_t repeats = 0;
  options.texts("--step", named_, "run only this step; may be repeated");
  options.text("--trap", trap, "run this classic bug, and explain it");
  options.toggle("--in-process", in_process, "with --trap: run the bare bug, as for a debugger");
  options.toggle("--list", listing, "list the steps and traps");
  options.count("--seed", seed, 0, UINT64_MAX, "seed of the input");
  options.count("--repeats", repeats, 0, 1'000'000,
                "timed runs of each step; 0 only checks (if not given: as many as suit the step)");
  options.toggle("--json", json_, "report as one JSON object");
  options.parse(report_.arguments);

  for (const std::string& name : named_) require_choice("--step", name, names_of(steps_));
  wants_counts_ = !json_ || repeats != 0 || !options.given("--repeats");
  if (emulated() || options.given("--repeats")) repeats_ = emulated() ? 0 : repeats;
  if (listing) {
    list();
    throw Finished{0};
  }
  if (options.given("--trap")) {
    require_choice("--trap", trap, names_of(traps_));
    const Trap& chosen = *std::ranges::find(traps_, trap, &Trap::name);
    if (in_process) exec_trap(chosen);
    throw Finished{show_trap(chosen, report_, json_)};
  }
}

void Lesson::list() const {
  for (const Role role : {Role::step, Role::baseline}) {
    if (std::ranges::count(steps_, role, &Step::role) == 0) continue;
    std::puts(role == Role::step ? "steps:" : "baselines:");
    for (const Step& step : steps_) {
      if (step.role != role) continue;
      fmt::print("  {:24} {}{}\n", step.name, step.idea,
                 step.missing.empty() ? "" : " (not in this build)");
    }
  }
  std::puts("traps:");
  for (const Trap& trap : traps_) fmt::print("  {:24} {}\n", trap.name, trap.mistake);
}

bool Lesson::named(std::string_view step) const { return std::ranges::count(named_, step) > 0; }

bool Lesson::wanted(const Step& step, std::uint64_t n) const {
  return named_.empty() ? n <= step.slow_beyond : named(step.name);
}

bool Lesson::wanted(std::string_view step, std::uint64_t n) const {
  const auto found = std::ranges::find(steps_, step, &Step::name);
  if (found == steps_.end()) throw std::logic_error(fmt::format("there is no step {}", step));
  return wanted(*found, n);
}

void Lesson::start(const Plan& plan) {
  report_.n = plan.n;
  report_.unit = plan.unit;
  require_host_memory(plan.host_bytes);
  report_.device = open_device();
  constexpr std::size_t small_buffers = std::size_t{64} << 20;
  require_device_memory(plan.device_bytes + small_buffers + cache_flush_bytes());
  require_room_to_check(plan.device_bytes, plan.host_bytes);
}

bool Lesson::begin(const Step& step) {
  if (!named_.empty() && !named(step.name)) return false;
  if (!step.missing.empty()) {
    skip(step, std::string(step.missing));
  } else if (!wanted(step, report_.n)) {
    skip(step, fmt::format("too slow past n = {}", step.slow_beyond));
  } else {
    return true;
  }
  return false;
}

void Lesson::skip(const Step& step, const std::string& reason) {
  report_.rows.push_back(
      {.name = step.name, .baseline = step.role == Role::baseline, .skipped = reason});
}

void Lesson::record(const Step& step, const Verdict& verdict) {
  report_.rows.push_back(
      {.name = step.name, .baseline = step.role == Role::baseline, .verdict = verdict});
}

Row& Lesson::measure(const Step& step, const Trial& trial) {
  measure_in_turns({{step, trial}});
  return report_.rows.back();
}

void Lesson::measure_in_turns(const std::vector<Entry>& entries) {
  std::vector<Contestant> contestants;
  for (const auto& [step, trial] : entries) {
    if (trial.prepare) trial.prepare();
    const std::optional<Counts> counts = run_profiled(trial.run, trial.clock, wants_counts_);
    record(step, trial.check());
    report_.rows.back().counts = counts;
    if (!to_be_timed(report_.rows.back())) continue;
    contestants.push_back({trial.prepare, timed(trial.run, trial.clock)});
  }
  std::vector<Timing> timings;
  if (!contestants.empty()) timings = time_in_turns(contestants, repeats_);

  auto timing = timings.begin();
  std::size_t next_row = report_.rows.size() - entries.size();
  for (const auto& [step, trial] : entries) {
    Row& row = report_.rows[next_row++];
    row.against = trial.against;
    if (to_be_timed(row)) {
      if (entries.size() > 1) run_and_wait(trial);  // the others may have written over its result
      row.verdict = trial.check();
      add_timing(trial, *timing++, row);
    }
    time_phases(trial, row);
  }
}

bool Lesson::to_be_timed(const Row& row) const {
  return repeats_ != 0U && row.verdict.outcome != Outcome::wrong;
}

void Lesson::time_phases(const Trial& trial, Row& row) const {
  for (const Phase& phase : trial.phases) {
    Field& field = row.verdict.fields.emplace_back(Field{std::string(phase.name) + "_ms", {}});
    if (!to_be_timed(row)) continue;
    const double ms = time_repeats(phase.prepare, timed(phase.run, phase.clock), repeats_).ms;
    field.value = ms;
    row.verdict.note +=
        fmt::format("{}{} {:.3f} ms", row.verdict.note.empty() ? "" : "; ", phase.name, ms);
  }
}

void Lesson::add_timing(const Trial& trial, const Timing& timing, Row& row) const {
  if (row.verdict.outcome == Outcome::wrong) return;
  row.timing = timing;
  if (timing.ms <= 0) return;
  const double seconds = timing.ms / 1e3;
  row.per_second = static_cast<double>(report_.n) / seconds;
  row.share_of_peak = trial.bytes / seconds / peak_bytes_per_second();
}

void Lesson::time_once(const std::string& name, const Action& work) {
  const double ms = wall_ms(work);
  add_time(name, emulated() ? std::nullopt : std::optional(ms));
}

std::optional<double> Lesson::time(const Phase& phase) const {
  if (phase.prepare) phase.prepare();
  wall_ms(phase.run);
  if (repeats_ == 0U) return std::nullopt;
  return time_repeats(phase.prepare, timed(phase.run, phase.clock), repeats_).ms;
}

void Lesson::add_time(const std::string& name, std::optional<double> ms) {
  add_field({name + "_ms", {}});
  if (!ms) return;
  report_.fields.back().value = *ms;
  remark(fmt::format("{}: {:.3f} ms", name, *ms));
}

std::optional<double> Lesson::ms(const std::string& step) const {
  for (const Row& row : report_.rows) {
    if (row.name == step && row.timing) return row.timing->ms;
  }
  return {};
}

int Lesson::finish() {
  const std::vector<std::string> order = names_of(steps_);
  std::ranges::stable_sort(report_.rows, {},
                           [&](const Row& row) { return std::ranges::find(order, row.name); });
  const std::string text = json_ ? to_json(report_) : to_table(report_);
  std::FILE* stream = to_standard_error_ ? stderr : stdout;
  if (std::fputs(text.c_str(), stream) == EOF || std::fflush(stream) == EOF) {
    throw std::system_error(errno, std::generic_category(), "cannot write the report");
  }
  const auto is_wrong = [](const Row& row) { return row.verdict.outcome == Outcome::wrong; };
  return std::ranges::any_of(report_.rows, is_wrong) ? 1 : 0;
}

int exit_status_of(const std::string& program, const std::function<int()>& body) {
  const auto fail = [&](const char* why, int status) {
    std::fprintf(stderr, "%s: %s\n", program.c_str(), printable(why).c_str());
    return status;
  };
  try {
    return body();
  } catch (const Finished& finished) {
    return finished.status;
  } catch (const BadInput& error) {
    return fail(error.what(), 2);
  } catch (const NoGpu& error) {
    return fail(error.what(), skipped_status);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

}  // namespace lab
