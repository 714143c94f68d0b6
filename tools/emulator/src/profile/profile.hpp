// What the launches and copies of a run, or of a part of one, come to.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "profile/meter.hpp"

namespace emulator::profile {

// An allocation that a kernel reads.
struct Input {
  std::string name;  // if it is a variable
  Origin origin;
  double read_bytes = 0;
  double bytes = 0;  // of it that each launch fetched
};

// One remedy, over all of a kernel's launches.
struct RemedySum {
  double saved_cycles = 0;
  // Of the launch that it would help most.
  Remedy best{};
  std::uint64_t blocks = 0, threads_per_block = 0;
};

// The sums for all of one kernel's launches.
struct Kernel {
  explicit Kernel(const Launch& first) : largest_launch(first), tally(first.kernel->reach()) {}
  void add(const Measurement& measurement);

  Launch largest_launch;
  Tally tally;
  std::uint64_t launches = 0, launches_from_device = 0, blocks = 0, threads = 0;

  double cycles = 0, fixed_cycles = 0, busiest_cycles = 0;
  std::map<std::string_view, double> cycles_by_limit;
  std::map<SourceLine, double> cycles_by_line;
  std::map<std::string_view, RemedySum> remedies;
  std::map<std::uint64_t, Input> inputs;  // by address
  double dram_bytes = 0, read_sectors = 0, read_sectors_from_l2 = 0, read_sectors_from_dram = 0;
};

struct Copies {
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
};

// An operation, on the virtual clock.
struct Span {
  std::string name, stream;
  Operation::Kind kind;
  double start, end;
};

// It hears of nothing while it is stopped.
class Profile : public Observer {
 public:
  explicit Profile(Machine& machine) : machine_(machine) { meter_.empty_the_caches(); }
  ~Profile() override { stop(); }
  void start();
  void stop();

  void on_transfer(const Transfer& transfer) override;
  void on_operation_end(Operation& operation) override;

  // docs/profile.md describes the fields.
  [[nodiscard]] std::string to_json() const;

 private:
  static constexpr std::size_t max_spans = 2000;

  Machine& machine_;
  Meter& meter_ = Meter::of(machine_);
  bool is_started_ = false;
  std::deque<Kernel> kernels_;            // in the order of their first launches
  std::map<std::string, Copies> copies_;  // by direction
  std::uint64_t last_transfer_ = 0;
  std::vector<Span> timeline_;
  std::uint64_t spans_left_out_ = 0;
  std::set<std::string> not_estimated_;
  const double start_ = machine_.clock.now();
  double end_ = start_;
};

}  // namespace emulator::profile
