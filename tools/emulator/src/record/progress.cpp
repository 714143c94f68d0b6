#include "record/progress.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "engine/describe.hpp"
#include "support/text.hpp"

namespace emulator::record {
namespace {

using namespace std::chrono_literals;

struct StartTime {  // on a grid
  std::chrono::steady_clock::time_point value = std::chrono::steady_clock::now();
};

std::atomic<Machine*> running_machine = nullptr;  // while a kernel runs

// A second Ctrl-C, or one in the host's own code, ends the program in the usual way.
void on_interrupt(int signal) {
  std::signal(signal, SIG_DFL);
  if (Machine* machine = running_machine) {
    machine->is_interrupted = true;
  } else {
    std::raise(signal);
  }
}

std::string describe_time(double seconds) {
  return seconds < 90 ? fmt::format("{:.0f} s", std::ceil(seconds))
                      : fmt::format("{:.0f} min", seconds / 60);
}

}  // namespace

ProgressWatcher::ProgressWatcher(Machine& machine)
    : machine_(machine),
      has_terminal_(isatty(STDERR_FILENO) != 0),
      next_showing_(Clock::now() + 3s) {
  struct sigaction programs_own{};
  sigaction(SIGINT, nullptr, &programs_own);
  if (programs_own.sa_handler == SIG_DFL) std::signal(SIGINT, on_interrupt);
}

void ProgressWatcher::on_grid_start(Grid& grid) {
  ++launches_;
  if (has_terminal_) grid.attachments.get<StartTime>();
  running_machine = &machine_;
}

void ProgressWatcher::on_grid_resume(Grid& /*grid*/) { running_machine = &machine_; }

void ProgressWatcher::on_round_end(Grid& grid) {
  stop_if_interrupted(grid);
  if (!has_terminal_) return;
  if (const Clock::time_point now = Clock::now(); now >= next_showing_) show(grid, now);
}

void ProgressWatcher::on_grid_pause(Grid& grid) {
  running_machine = nullptr;
  erase_line();
  stop_if_interrupted(grid);
}

// The line is erased after each launch, so that it never mixes with what the program prints.
void ProgressWatcher::show(const Grid& grid, Clock::time_point now) {
  const std::uint64_t done = grid.blocks_ended, all = grid.launch.grid.count();
  const double spent =
      std::chrono::duration<double>(now - grid.attachments.get<StartTime>().value).count();
  const std::string left =
      done == 0
          ? ""
          : fmt::format(", about {} left", describe_time(spent * static_cast<double>(all - done) /
                                                         static_cast<double>(done)));
  fmt::print(stderr, "\r\033[Klaunch {}, {:.24}: {} of {} blocks done{}", launches_,
             grid.operation.name, done, all, left);
  line_is_shown_ = true;
  next_showing_ = now + 100ms;
}

void ProgressWatcher::erase_line() {
  if (std::exchange(line_is_shown_, false)) std::fputs("\r\033[K", stderr);
}

void ProgressWatcher::stop_if_interrupted(const Grid& grid) {
  if (!machine_.is_interrupted) return;
  erase_line();
  Diagnostic where{.problem = Problem::interrupted,
                   .line = grid.operation.origin.line(),
                   .message = fmt::format("interrupted in the kernel `{}`, with {} of {} done",
                                          grid.operation.name, grid.blocks_ended,
                                          counted(grid.launch.grid.count(), "block"))};
  if (const auto busy = busy_lanes_of(grid)) {
    const auto& [warp, path] = *busy;
    where.line = user_line(grid, *path.frame, *path.next);
    where.notes = {{{}, describe_thread(*warp, first_lane(path.lanes)) + " was at this line"},
                   launch_note(grid.operation)};
  }
  machine_.stop(where, 128 + SIGINT);
}

}  // namespace emulator::record
