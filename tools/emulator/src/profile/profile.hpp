// What the launches and copies of a run, or of a part of one, come to.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "profile/meter.hpp"

namespace emulator::profile {

struct Kernel {
  const Function* function;
  std::uint64_t launches = 0;
  std::uint64_t launches_from_device = 0;
  std::uint64_t blocks = 0;
  std::uint64_t threads = 0;
  Launch largest_launch;
  Tally tally;
};

struct Copies {
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
};

// It hears of nothing while it is stopped.
class Profile : public Observer {
 public:
  explicit Profile(Machine& machine) : machine_(machine) {}
  ~Profile() override { stop(); }
  void start();
  void stop() { machine_.observers.remove(*this); }

  void on_transfer(const Transfer& transfer) override;
  void on_operation_end(Operation& operation) override;

  // docs/emulator.md describes the fields.
  [[nodiscard]] std::string to_json() const;

 private:
  Machine& machine_;
  std::deque<Kernel> kernels_;            // in the order of their first launches
  std::map<std::string, Copies> copies_;  // by direction
  std::uint64_t last_transfer_ = 0;
};

}  // namespace emulator::profile
