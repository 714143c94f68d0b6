#include "checks/host/signals.hpp"

#include <sched.h>
#include <semaphore.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <thread>
#include <utility>

namespace emulator::host {
namespace {

struct Question {
  enum class Kind : std::uint8_t { fault, end_of_step, crash };
  Kind kind = Kind::fault;
  std::uint64_t address = 0;
  Touch touch = Touch::unknown;
  CallStack stack;
  bool holds_lock = MachineLock::is_held_here;
  Operation* host_function = this_host_function;
};

// Between the handlers, which take turns at it, and the thread that answers them.
struct Desk {
  std::atomic_flag is_taken;
  sem_t asked, answered;
  Question question;
  std::optional<Verdict> answer;  // none if the machine was busy
  pid_t process = 0;              // a child of fork() has no such thread
} desk;

struct sigaction earlier_fault_action, earlier_trap_action;

[[gnu::tls_model("initial-exec")]] thread_local bool is_passing_on = false;
[[gnu::tls_model("initial-exec")]] thread_local bool is_answering = false;
// The pages that are open for the instruction being stepped over. A gather may need sixteen.
[[gnu::tls_model("initial-exec")]] thread_local std::array<std::uint64_t, 16> stepped_addresses;
[[gnu::tls_model("initial-exec")]] thread_local unsigned stepped_count = 0;

// Waiting for the lock would keep the desk from the thread that holds it, should that one fault.
std::optional<Verdict> answer(Machine& machine, FaultJudge& judge, const Question& question) {
  std::unique_lock lock(machine.lock, std::defer_lock);
  if (!question.holds_lock && !lock.try_lock()) return {};
  const MachineLock::Borrowed borrowed;
  this_host_function = question.host_function;
  if (question.kind == Question::Kind::fault)
    return judge.judge_fault(question.address, question.touch, Origin(question.stack));
  if (question.kind == Question::Kind::end_of_step) judge.end_step(question.address);
  if (question.kind == Question::Kind::crash) machine.at_program_end(std::nullopt);
  return Verdict::retry;
}

void start_answering(Machine& machine, FaultJudge& judge) {
  desk.process = getpid();
  sem_init(&desk.asked, 0, 0);
  sem_init(&desk.answered, 0, 0);
  CallStack::here();
  std::thread([&] {
    is_answering = true;
    for (;;) {
      if (sem_wait(&desk.asked) != 0) continue;
      desk.answer = answer(machine, judge, desk.question);
      sem_post(&desk.answered);
    }
  }).detach();
}

// After a crash the heap may be in any state, so the last checks get only so many looks.
Verdict ask(const Question& question) {
  if (is_answering || getpid() != desk.process) return Verdict::not_ours;
  const bool is_patient = question.kind != Question::Kind::crash;
  for (int looks = 0; is_patient || looks < 5000; ++looks) {
    if (!desk.is_taken.test_and_set()) {
      desk.question = question;
      sem_post(&desk.asked);
      while ((is_patient ? sem_wait(&desk.answered) : sem_trywait(&desk.answered)) != 0) {
        if (!is_patient && (usleep(1000), ++looks > 5000)) return Verdict::not_ours;
      }
      const std::optional<Verdict> verdict = desk.answer;
      desk.is_taken.clear();
      if (verdict) return *verdict;
    }
    usleep(100);
  }
  return Verdict::not_ours;
}

#ifdef __x86_64__
greg_t& saved_register(void* context, int name) {
  return static_cast<ucontext_t*>(context)->uc_mcontext.gregs[name];
}

Touch touch_of(void* context) {
  constexpr greg_t write_bit = 2;
  return (saved_register(context, REG_ERR) & write_bit) != 0 ? Touch::write : Touch::read;
}

void set_stepping(void* context, bool on) {
  constexpr greg_t trap_flag = 0x100;
  greg_t& flags = saved_register(context, REG_EFL);
  flags = on ? flags | trap_flag : flags & ~trap_flag;
}
#else
Touch touch_of(void*) { return Touch::unknown; }
void set_stepping(void*, bool) {}
#endif

void on_crash(int signal) {
  std::signal(signal, SIG_DFL);
  ask({Question::Kind::crash});
  std::raise(signal);
}

void pass_on(const struct sigaction& action, int signal, siginfo_t* info, void* context) {
  // The earlier handler may itself pass the signal on to this one.
  if (std::exchange(is_passing_on, true) || action.sa_handler == SIG_DFL ||
      action.sa_handler == SIG_IGN) {
    on_crash(signal);
  } else if ((action.sa_flags & SA_SIGINFO) != 0) {
    action.sa_sigaction(signal, info, context);
  } else {
    action.sa_handler(signal);
  }
  is_passing_on = false;
}

void on_fault(int signal, siginfo_t* info, void* context) {
  const int saved_errno = errno;
  const auto address = reinterpret_cast<std::uint64_t>(info->si_addr);
  const bool was_sent = info->si_code <= 0;  // by kill() or its like
  const Verdict verdict =
      was_sent ? Verdict::not_ours
               : ask({Question::Kind::fault, address, touch_of(context), CallStack::here()});
  if (verdict == Verdict::not_ours) pass_on(earlier_fault_action, signal, info, context);
  if (verdict == Verdict::step && stepped_count < stepped_addresses.size()) {
    stepped_addresses[stepped_count++] = address;
    set_stepping(context, true);
  }
  errno = saved_errno;
}

void on_trap(int signal, siginfo_t* info, void* context) {
  if (stepped_count == 0) return pass_on(earlier_trap_action, signal, info, context);
  const int saved_errno = errno;
  set_stepping(context, false);
  while (stepped_count > 0) ask({Question::Kind::end_of_step, stepped_addresses[--stepped_count]});
  errno = saved_errno;
}

void install(int signal, void (*handler)(int, siginfo_t*, void*), struct sigaction& earlier) {
  struct sigaction action{}, found{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  sigaction(signal, &action, &found);
  if (found.sa_sigaction != handler) earlier = found;
}

}  // namespace

void catch_faults(Machine& machine, FaultJudge& judge) {
  if (desk.process == 0) {
    start_answering(machine, judge);
    for (const int signal : {SIGBUS, SIGFPE, SIGABRT}) {
      struct sigaction programs_own{};
      sigaction(signal, nullptr, &programs_own);
      if (programs_own.sa_handler == SIG_DFL) std::signal(signal, on_crash);
    }
  }
  install(SIGSEGV, on_fault, earlier_fault_action);
  if (can_step) install(SIGTRAP, on_trap, earlier_trap_action);
}

}  // namespace emulator::host
