// Turns a segmentation fault in the emulator's memory, or in a kernel, into a report.
#include <csignal>
#include <vector>

#include "memory.hpp"
#include "runtime.hpp"

namespace emulator {
namespace {

struct sigaction earlier_handler;

void on_fault(int signal, siginfo_t* fault, void* /*context*/) {
  const Unwatched unwatched;
  const Region* region = region_near(fault->si_addr);
  if (region == nullptr && !in_kernel) {
    sigaction(signal, &earlier_handler,
              nullptr);  // not ours: the access is retried, and goes there
    return;
  }
  if (in_kernel || !region->holds(fault->si_addr, 1)) {
    report_stray_access("an access", fault->si_addr, region);
  }
  const char* mistake = region->kind == Kind::device
                            ? "device memory touched by the host: "
                            : "managed memory touched before a synchronize: ";
  report(mistake + describe(*region), {describe_here()});
}

}  // namespace

void catch_page_faults() {
  static bool installed = false;
  if (installed) return;
  installed = true;
  // A stack of its own lets the handler run when a thread has overflowed its stack.
  auto& room = forever<std::vector<char>>();
  room.resize(std::size_t{256} << 10);
  const stack_t stack{.ss_sp = room.data(), .ss_flags = 0, .ss_size = room.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &earlier_handler);
}

}  // namespace emulator
