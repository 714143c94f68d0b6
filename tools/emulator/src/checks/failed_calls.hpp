#pragma once

#include <set>
#include <vector>

#include "engine/machine.hpp"

namespace emulator {

// Reports calls and launches that failed.
//
// The emulator cannot see what a program does with a call's result. So a failure that a right
// program might meet and handle is a warning, and is left out if the program asks for its last
// error. One that is always a bug is an error, and so is a failed launch whose error is never read.
class FailedCallChecker : public Observer {
 public:
  explicit FailedCallChecker(Machine& machine) : machine_(machine) {}

  void on_call_failed(const FailedCall& call) override;
  void on_undefined_use(const Diagnostic& diagnostic) override { machine_.report(diagnostic); }
  void on_errors_read(ThreadId thread) override;
  void on_error_ahead() override { report_unread(false); }
  void on_program_end(std::optional<int> status) override;

 private:
  struct Failure {
    FailedCall call;
    std::set<ThreadId> unread_by;
  };

  void report_unread(bool program_gave_up);

  Machine& machine_;
  std::vector<Failure> failures_;  // one for each place and error, however often it fails
  bool fault_is_known_ = false;
};

}  // namespace emulator
