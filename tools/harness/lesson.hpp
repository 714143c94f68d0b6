// The frame of every lesson's bench/ program. It declares its options, calls `parse` and `start`,
// and then `measure` for each chosen step. The frame checks, times and reports.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/harness/machine.hpp"
#include "tools/harness/options.hpp"
#include "tools/harness/report.hpp"
#include "tools/harness/traps.hpp"

namespace lab {

// More than any card holds, and few enough that a size in bytes cannot overflow.
constexpr std::uint64_t largest_n = std::uint64_t{1} << 44;

enum class Role : std::uint8_t { step, baseline };

// A lesson derives from this to add the function that does the work.
struct Step {
  const char* name;
  const char* idea;
  Role role = Role::step;
  // Past this n the step would take minutes, so it runs only when named.
  std::uint64_t slow_beyond = default_size(largest_n, 1 << 28);
  // If this build lacks the step, the reason. It is then reported as skipped.
  std::string_view missing{};
};

struct Plan {
  std::uint64_t n;
  const char* unit;  // what n counts
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
};

// A part of a step that is timed apart, and reported in the field `<name>_ms`.
struct Phase {
  const char* name;
  Action prepare;
  Action run;
  Clock clock = event_ms;
};

struct Trial {
  Action prepare{};  // untimed, before every run: restores the input and poisons the output
  Action run;
  std::function<Verdict()> check;
  Clock clock = event_ms;
  double bytes = 0;                    // traffic to device memory, where that is the limit
  std::vector<std::string> against{};  // the baselines to compare with; the fastest counts
  std::vector<Phase> phases{};
};

struct Entry {
  Step step;
  Trial trial;
};

class Lesson {
 public:
  Lesson(const char* name, const char* summary, std::vector<std::string> arguments,
         std::vector<Trap> traps = {});

  Options options;
  std::uint64_t seed = 1234;

  // Reads the command line. --help, --list and --trap end the program here.
  template <class Steps>
  void parse(const Steps& steps) {
    steps_.assign(std::begin(steps), std::end(steps));
    read_command_line();
  }

  // Whether --step names it.
  [[nodiscard]] bool named(std::string_view step) const;
  // Whether the step will run at size n: the command line asks for it, and it is not too slow.
  [[nodiscard]] bool wanted(const Step& step, std::uint64_t n) const;
  [[nodiscard]] bool wanted(std::string_view step, std::uint64_t n) const;

  // Opens the device, and refuses a size that does not fit.
  void start(const Plan& plan);

  // Whether to run the step now. One that is too slow or missing goes into the report as skipped.
  bool begin(const Step& step);
  void skip(const Step& step, const std::string& reason);
  // Runs and checks; then, if the result was not wrong, times it and checks again. The row that
  // it returns may be amended until the next step begins.
  Row& measure(const Step& step, const Trial& trial);
  // The same for steps that can be ready all at once. Their timed runs alternate.
  void measure_in_turns(const std::vector<Entry>& entries);
  void record(const Step& step, const Verdict& verdict);

  // Does work that happens once, and reports its wall time in the field `<name>_ms`.
  void time_once(const std::string& name, const Action& work);
  // The median time of work that can be repeated, after a warm-up; none if nothing is being timed.
  [[nodiscard]] std::optional<double> time(const Phase& phase) const;
  // Reports a time under the table, and in the field `<name>_ms`.
  void add_time(const std::string& name, std::optional<double> ms);
  void add_field(Field field) { report_.fields.push_back(std::move(field)); }
  void remark(std::string sentence) { report_.remarks.push_back(std::move(sentence)); }
  void report_to_standard_error() { to_standard_error_ = true; }
  [[nodiscard]] std::optional<double> ms(const std::string& step) const;

  // Prints the report, and returns the exit status.
  int finish();

 private:
  void read_command_line();
  void list() const;
  [[nodiscard]] bool to_be_timed(const Row& row) const;
  void add_timing(const Trial& trial, const Timing& timing, Row& row) const;
  void time_phases(const Trial& trial, Row& row) const;

  Report report_;
  std::vector<Step> steps_;
  std::vector<Trap> traps_;
  std::vector<std::string> named_;
  std::optional<std::uint64_t> repeats_;
  bool json_ = false;
  bool wants_counts_ = true;
  bool to_standard_error_ = false;
};

// Runs `body`, and turns what it throws into one line on standard error and an exit status.
int exit_status_of(const std::string& program, const std::function<int()>& body);

// All that the main function of a bench/ program has to call.
int run_lesson(const char* name, const char* summary, int argc, char** argv,
               const std::function<void(Lesson&)>& run);

}  // namespace lab
