// Makes the machine, joins the other parts to it, and sees it to the program's end.
#include <unistd.h>

#include <cstdlib>

#include "checks/copies/checker.hpp"
#include "checks/early_ends.hpp"
#include "checks/failed_calls.hpp"
#include "checks/fault_reporter.hpp"
#include "checks/host/checker.hpp"
#include "checks/insight.hpp"
#include "checks/loose_ends.hpp"
#include "checks/races/checker.hpp"
#include "checks/shared_aliases.hpp"
#include "checks/unset/checker.hpp"
#include "checks/waiting_threads.hpp"
#include "isa/isa.hpp"
#include "profile/event_times.hpp"
#include "profile/profile_file.hpp"
#include "record/progress.hpp"
#include "record/recorder.hpp"
#include "record/tracer.hpp"
#include "runtime/api.hpp"
#include "runtime/device_runtime.hpp"

namespace emulator {
namespace {

pid_t process_with_machine = 0;
int exit_status = 0;

// They hear of each event in this order.
void install_checkers(Machine& machine) {
  machine.install<EarlyEndWatcher>();
  machine.install<BarrierChecker>();
  auto& races = machine.install<races::RaceChecker>(machine);
  machine.install<host::HostAccessChecker>(machine, &races);
  machine.install<unset::UnsetValueChecker>(machine);
  machine.install<copies::CopyChecker>();
  machine.install<SharedAliasChecker>();
  machine.install<FailedCallChecker>(machine);
  machine.install<LooseEndChecker>(machine);
}

Machine& make_machine() try {
  Machine& machine = *new Machine(Settings::from_environment(), {isa::decode, isa::simplify});
  const Settings& settings = machine.settings;
  runtime::add_device_runtime(machine.program);
  machine.install<FaultReporter>();
  if (settings.checking) {
    install_checkers(machine);
  } else {
    machine.install<host::HostAccessChecker>(machine, nullptr);
  }
  machine.install<profile::EventTimes>(machine);
  if (settings.profile) machine.install<profile::ProfileFile>(machine, *settings.profile);
  const Insight insight = settings.checking ? insight_of_checkers() : Insight{};
  if (settings.trace) machine.install<record::Tracer>(machine, insight);
  if (settings.record) machine.install<record::Recorder>(machine, insight);
  machine.install<record::ProgressWatcher>(machine);
  on_exit([](int status, void*) { exit_status = status; }, nullptr);
  process_with_machine = getpid();
  return machine;
} catch (const Diagnostic& bad_setting) {
  Sink({}).write(bad_setting);
  end_program(1);
}

// The loader calls this after the program's own static destructors.
[[gnu::destructor]] void at_program_end() {
  if (getpid() != process_with_machine) return;  // a child of fork() has only a copy
  Machine& machine = runtime::machine();
  // Another thread may be in a long launch, which the process would not wait for.
  machine.is_ending = true;
  std::unique_lock lock(machine.lock, std::defer_lock);
  if (!MachineLock::is_held_here) lock.lock();
  machine.at_program_end(exit_status);
}

}  // namespace

Machine& runtime::machine() {
  static Machine& machine = make_machine();
  return machine;
}

}  // namespace emulator
