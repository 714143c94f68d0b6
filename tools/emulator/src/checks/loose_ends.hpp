#pragma once

#include <map>

#include "engine/machine.hpp"

namespace emulator {

// Warns of what a program leaves behind when it ends: memory, and work that it has not waited for.
class LooseEndChecker : public Observer {
 public:
  explicit LooseEndChecker(Machine& machine) : machine_(machine) {}

  void on_enqueue(Operation& operation) override;
  void on_program_end(std::optional<int> status) override;

 private:
  void warn_of_unfinished_work();
  void warn_of_leaks(std::uint64_t least_allocations);

  Machine& machine_;
  // The last kernel or host function on each chain.
  std::map<std::uint32_t, std::shared_ptr<const Operation>> last_code_;
};

}  // namespace emulator
