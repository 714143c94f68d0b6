#include "engine/machine.hpp"

#include <unistd.h>

#include <cstdio>
#include <iostream>

#include "engine/device_library.hpp"

namespace emulator {

// fcloseall() takes no locks, one of which a thread that has faulted may hold.
void end_program(int status) {
  if (ftrylockfile(stdout) == 0) std::cout.flush();
  fcloseall();
  _exit(status);
}

Machine::Machine(Settings chosen, InstructionSet instruction_set)
    : settings(std::move(chosen)),
      card(*settings.card),
      sink(settings.reports),
      workers(settings.threads),
      memory(observers, card.memory_bytes),
      program(memory, instruction_set),
      reserve_(std::make_unique_for_overwrite<std::byte[]>(8 << 20)) {
  add_device_library(program);
}

void Machine::report(const Diagnostic& diagnostic) {
  if (diagnostic.severity == Severity::error) observers.on_error_ahead();
  if (!sink.report(diagnostic)) return;
  has_reported_errors_ |= diagnostic.severity == Severity::error;
  observers.on_report(diagnostic);
}

void Machine::stop(const Diagnostic& diagnostic, int status) {
  observers.on_error_ahead();
  sink.write(diagnostic);
  observers.on_report(diagnostic);
  if (!std::exchange(has_ended_, true)) observers.on_program_end(std::nullopt);
  end_program(status);
}

void Machine::stop(const Unsupported& unsupported) {
  stop({Problem::unsupported, unsupported.line,
        unsupported.what + " is not supported by the emulator"},
       unsupported_status);
}

void Machine::stop_for_lack_of_memory() {
  reserve_.reset();
  stop({.problem = Problem::out_of_memory,
        .message = "the emulator has run out of the host's memory",
        .fix = settings.checking ? "use a smaller size, or turn checking off with LAB_CHECK=0"
                                 : "use a smaller size"},
       unsupported_status);
}

void Machine::at_program_end(std::optional<int> status) {
  if (!std::exchange(has_ended_, true)) observers.on_program_end(status);
  if (sink.has_errors()) end_program(1);
}

}  // namespace emulator
