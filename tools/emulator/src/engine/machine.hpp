#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "engine/device_output.hpp"
#include "engine/memory.hpp"
#include "engine/observer.hpp"
#include "engine/program.hpp"
#include "engine/repeats.hpp"
#include "engine/scheduler.hpp"
#include "engine/settings.hpp"
#include "engine/virtual_clock.hpp"
#include "report/sink.hpp"
#include "support/workers.hpp"

namespace emulator {

// The program may be right, but the emulator cannot run it. This is EX_UNAVAILABLE in <sysexits.h>.
constexpr int unsupported_status = 69;

// Flushes the program's files, and runs none of its destructors.
[[noreturn]] void end_program(int status);

// Guards the whole machine. A call lets go of it only while it waits.
class MachineLock {
 public:
  void lock() {
    mutex_.lock();
    is_held_here = true;
  }
  bool try_lock() { return !is_held_here && (is_held_here = mutex_.try_lock()); }
  void unlock() {
    is_held_here = false;
    mutex_.unlock();
  }

  // For a thread that works on behalf of the one that holds the lock.
  class Borrowed {
   public:
    Borrowed() : was_held_(std::exchange(is_held_here, true)) {}
    Borrowed(const Borrowed&) = delete;
    ~Borrowed() { is_held_here = was_held_; }

   private:
    bool was_held_;
  };

  // A signal handler reads this, so its first use by a thread must not allocate.
  [[gnu::tls_model("initial-exec")]] static inline thread_local bool is_held_here = false;

 private:
  std::mutex mutex_;
};

// What cudaDeviceSetLimit changes, of the things that the engine uses.
struct Limits {
  std::uint64_t heap_bytes = 8 << 20;
  std::uint64_t printf_bytes = 1 << 20;
  std::uint64_t stack_bytes = 1024;
};

// The emulated card, with its program, its memory and its work, and those who watch them.
class Machine {
 public:
  Machine(Settings chosen, InstructionSet instruction_set);

  // Makes an observer, which lasts as long as the machine.
  template <class T, class... Arguments>
  T& install(Arguments&&... arguments) {
    auto made = std::make_unique<T>(std::forward<Arguments>(arguments)...);
    T& observer = *made;
    observers.add(observer);
    installed_.push_back(std::move(made));
    return observer;
  }

  // The program goes on. After an error, its exit status will be 1.
  void report(const Diagnostic& diagnostic);

  // Whether any diagnostic has been an error by its own nature, and not by LAB_WARNINGS.
  [[nodiscard]] bool has_reported_errors() const { return has_reported_errors_; }

  // These end the program, with its files and the profile intact. Its destructors do not run, since
  // they may call the runtime, which is in mid-call.
  [[noreturn]] void stop(const Diagnostic& diagnostic, int status = 1);
  [[noreturn]] void stop(const Unsupported& unsupported);
  // Runs `body`, and stops the program if that meets something unsupported or runs out of memory.
  template <class Body>
  void stop_if_it_cannot_go_on(Body body) {
    try {
      body();
    } catch (const Unsupported& unsupported) {
      stop(unsupported);
    } catch (const std::bad_alloc&) {
      stop_for_lack_of_memory();
    }
  }

  // The program ends by itself, with this status or with none by a signal. Makes the last checks,
  // and ends it with status 1 if an error has been reported.
  void at_program_end(std::optional<int> status);

  const Settings settings;
  const Card& card;
  MachineLock lock;
  Sink sink;
  Observers observers;
  Workers workers;
  Limits limits;
  Memory memory;
  Program program;
  DeviceOutput output;
  VirtualClock clock;
  Scheduler scheduler{*this};
  Repeats repeats{*this};
  std::atomic<bool> is_interrupted = false;  // blocks then end their turns early
  std::atomic<bool> is_ending = false;       // and kernels then pause, to let the last checks in
  Attachments attachments;

 private:
  [[noreturn]] void stop_for_lack_of_memory();

  std::vector<std::unique_ptr<Observer>> installed_;
  std::unique_ptr<std::byte[]> reserve_;  // given up when memory runs out, to word the report
  bool has_reported_errors_ = false;
  bool has_ended_ = false;
};

}  // namespace emulator
