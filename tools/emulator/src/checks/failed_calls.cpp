#include "checks/failed_calls.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace emulator {
namespace {

using Kind = FailedCall::Kind;

Diagnostic describe(const FailedCall& call, Severity severity, const char* remark = "",
                    const char* advice = "") {
  Diagnostic diagnostic = call.explanation;
  diagnostic.line = call.origin.line();
  diagnostic.severity = severity;
  diagnostic.message =
      fmt::format("{} failed with {}{}: {}", call.name, call.error, remark, diagnostic.message);
  if (*advice != '\0')
    diagnostic.fix += fmt::format("{}{}", diagnostic.fix.empty() ? "" : ". Also ", advice);
  return diagnostic;
}

}  // namespace

void FailedCallChecker::on_call_failed(const FailedCall& call) {
  // A bad access has had a report of its own, and what goes wrong after it mostly follows from it.
  const Fault fault = machine_.scheduler.first_fault().fault;
  if (fault != Fault::none && fault != Fault::assertion && fault != Fault::trap) return;
  if (call.kind == Kind::misuse) return machine_.report(describe(call, Severity::error));
  auto same = std::ranges::find_if(failures_, [&](const Failure& earlier) {
    return earlier.call.error == call.error && earlier.call.origin == call.origin;
  });
  if (same == failures_.end()) same = failures_.insert(same, {call});
  if (same->unread_by.empty()) same->call = call;
  same->unread_by.insert(call.thread);
}

void FailedCallChecker::on_errors_read(ThreadId thread) {
  for (Failure& failure : failures_) failure.unread_by.erase(thread);
}

void FailedCallChecker::on_program_end(std::optional<int> status) {
  report_unread(status.value_or(0) != 0);
}

void FailedCallChecker::report_unread(bool program_gave_up) {
  const std::vector<Failure> failures = std::exchange(failures_, {});
  // Every call fails after a fault. It is enough for the program to look at one of them, but one
  // that goes on making calls has not.
  const auto is_fault = [](const Failure& failure) {
    return failure.call.kind == Kind::kernel_fault;
  };
  fault_is_known_ |= std::ranges::any_of(failures, [&](const Failure& failure) {
    return is_fault(failure) && failure.unread_by.empty();
  });
  const bool fault_is_ignored = std::ranges::count_if(failures, is_fault) > 1 && !program_gave_up;

  for (const auto& [call, unread_by] : failures) {
    if (call.kind == Kind::kernel_fault) {
      if (std::exchange(fault_is_known_, true)) continue;
      machine_.report(fault_is_ignored ? describe(call, Severity::error,
                                                  ", and the program goes on making calls",
                                                  "check the result of every CUDA call")
                                       : describe(call, Severity::warning));
    } else if (call.kind == Kind::launch && !unread_by.empty()) {
      machine_.report(describe(call, Severity::error, ", and the program never reads the error",
                               "call cudaGetLastError() after every launch, and check it"));
    } else if (!unread_by.empty()) {
      machine_.report(describe(call, Severity::warning, "",
                               "check the result of every CUDA call, if the program does not"));
    } else if (call.kind == Kind::launch && program_gave_up && !call.origin.is_in_kernel()) {
      // The error code alone tells it neither which launch it was nor which limit.
      machine_.report(describe(call, Severity::warning));
    }
  }
}

}  // namespace emulator
