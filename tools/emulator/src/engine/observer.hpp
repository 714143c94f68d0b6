// The events of the engine and the runtime. Checkers, the profiler and the recorder all listen
// here.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/instruction.hpp"
#include "engine/memory.hpp"
#include "engine/operation.hpp"
#include "engine/shard.hpp"
#include "report/diagnostic.hpp"

namespace emulator {

struct Access;
struct BadAccess;
struct BarrierStep;
struct Block;
struct CopyStep;
struct Frame;
class Grid;
class Journal;
struct Path;

// The same bytes of several rows.
struct Rows {
  Allocation* allocation;  // null for pageable host memory
  Range first;             // indices into the allocation
  std::uint64_t count = 1;
  std::uint64_t pitch = 0;

  [[nodiscard]] Range operator[](std::uint64_t row) const {
    return {first.first + row * pitch, first.count};
  }
};

// What a copy, a memset or a library's call moves. A memset or a library's result has no source,
// and a library's input no target.
struct Transfer {
  Operation& operation;
  std::optional<Rows> to;
  std::optional<Rows> from;
};

// A shuffle, vote, match, reduction or __syncwarp that all its lanes have reached.
struct WarpOperation {
  Warp& warp;
  Opcode opcode;
  Mask mask;                    // as the program gave it
  Mask lanes;                   // that took part: those of `mask` that have not ended
  std::span<const Path> paths;  // where they are; lanes may meet from different branches
  const std::uint8_t* source;   // for a shuffle, the lane that each lane reads
};

// Instructions that some lanes have run one after another. Only the last may have had a guard.
struct Stretch {
  const Instruction* first;
  const Instruction* last;
  Mask lanes;
  Mask lanes_of_last;  // those whose guard held
};

// Each thread, of the host or of a kernel, has a last error of its own.
struct ThreadId {
  std::uint64_t operation = 0;  // 0 on the host
  std::uint64_t thread = 0;
  auto operator<=>(const ThreadId&) const = default;
};

// A call of the runtime or of a library that has failed.
struct FailedCall {
  enum class Kind : std::uint8_t {
    refused,      // a program may well try this, and look at the result
    misuse,       // it is a bug whatever the program does next
    launch,       // with <<<...>>>, which has no result
    kernel_fault  // the call only passes on what an earlier kernel did
  };
  Kind kind;
  std::string name;
  std::string error;  // "cudaErrorInvalidValue"
  Origin origin;
  ThreadId thread;
  Diagnostic explanation;  // its message is the reason
};

// An observer hears of the events whose functions it overrides.
//
// Blocks run on several of the host's threads at once, so the events of a block must change only
// what belongs to that block or to its journal. All other events come one at a time, while no block
// runs. See grid.hpp.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_allocate(Allocation&) {}
  virtual void on_release(Allocation&) {}  // before its memory goes

  virtual void on_enqueue(Operation&) {}
  // Comes after on_enqueue, for work that this thread of a kernel enqueued.
  virtual void on_device_enqueue(Operation&, Warp&, unsigned /*lane*/) {}
  virtual void on_operation_start(Operation&) {}
  virtual void on_operation_end(Operation&) {}  // of its own work; its children may come later
  virtual void on_operation_complete(Operation&) {}
  virtual void on_transfer(const Transfer&) {}  // before the bytes move
  // A stream-ordered allocation: the memory may be used only by what comes after the operation.
  virtual void on_allocate_in_stream(Operation&, Allocation&) {}
  // A stream-ordered free, which comes just before the memory is released.
  virtual void on_free_in_stream(Operation&, Allocation&) {}
  virtual void on_prefetch(Operation&, Allocation&, Range, bool /*to_device*/) {}
  virtual void on_host_wait() {}  // Scheduler::known_to_host() has grown

  // A launch is about to take the results of an earlier one, and run no block. See repeats.hpp.
  virtual void on_repeat_offered(const Operation&, const Operation& /*earlier*/,
                                 bool& /*is_refused*/) {}
  virtual void on_repeat(Operation&, const Operation& /*earlier*/) {}

  virtual void on_call_failed(const FailedCall&) {}
  // The program has done what the manual leaves undefined, and the call goes on as a card's would.
  virtual void on_undefined_use(const Diagnostic&) {}
  virtual void on_errors_read(ThreadId) {}  // the thread has asked for its last error
  virtual void on_times_wanted() {}         // the program has made an event that can be timed
  virtual void on_timestamp() {}  // the host is about to record such an event, or to read the clock
  virtual void on_time_read() {}
  virtual void on_profiler_switch(bool /*is_on*/) {}  // cudaProfilerStart and cudaProfilerStop
  virtual void on_error_ahead() {}              // a chance to report first what may have caused it
  virtual void on_report(const Diagnostic&) {}  // once it has been written
  virtual void on_program_end(std::optional<int> /*status*/) {}  // none if it is cut short

  virtual void on_grid_start(Grid&) {}
  virtual void on_grid_resume(Grid&) {}  // other work may have run since it paused
  // After the stores of these journals have reached this shard of memory. Shards go side by side.
  virtual void on_commit(Grid&, std::span<Journal* const>, Shard) {}
  virtual void on_merge(Grid&, Journal&) {}  // and then for each in order, which empties it
  virtual void on_round_end(Grid&) {}
  virtual void on_grid_pause(Grid&) {}  // it ends or pauses, and its reports are about to be made
  virtual void on_grid_end(Grid&) {}
  virtual void on_deadlock(Grid&) {}

  // The rest are the events of a block.
  virtual void on_block_start(Block&) {}
  virtual void on_block_end(Block&) {}
  // Lanes enter a function, whose local memory and registers hold nothing yet.
  virtual void on_call(Warp&, Frame& /*callee*/, Mask /*lanes*/) {}
  virtual void on_stretch(Warp&, const Stretch&) {}
  // Before each instruction, while warp.watchers is not 0. `lanes` are those of `reached` whose
  // guard holds.
  virtual void on_instruction(Warp&, const Instruction&, Mask /*reached*/, Mask /*lanes*/) {}
  virtual void on_access(const Access&) {}  // after the bytes have moved
  [[nodiscard]] virtual bool hears_accesses_in(Space) const { return true; }
  virtual void on_division_by_zero(Warp&, const Instruction&, Mask /*lanes*/) {}
  virtual void on_fence(Warp&, const Instruction&, Mask /*lanes*/) {}
  // Lanes that arrive and go on without waiting.
  virtual void on_barrier_arrive(Warp&, unsigned /*barrier*/, Mask /*lanes*/) {}
  // All its threads have arrived. Those that wait are still in their warps' `waiting`.
  virtual void on_barrier(Block&, unsigned /*barrier*/) {}
  virtual void on_warp_operation(const WarpOperation&) {}
  virtual void on_copy_step(const CopyStep&) {}  // for these two, see asynchronous.hpp
  virtual void on_barrier_step(const BarrierStep&) {}
  // A thread calls free or delete. on_release follows.
  virtual void on_device_free(Warp&, const Instruction&, unsigned /*lane*/, Allocation&) {}

  // The grid fails after each of these.
  virtual void on_bad_access(const BadAccess&) {}
  virtual void on_bad_free(Warp&, const Instruction&, unsigned /*lane*/,
                           std::uint64_t /*address*/) {}
  virtual void on_stack_overflow(Warp&, const Instruction&, unsigned /*lane*/) {}
  // The lane runs a warp operation whose mask leaves it out.
  virtual void on_lane_not_in_mask(Warp&, const Instruction&, unsigned /*lane*/, Mask) {}
  // Every live thread of the block waits at a barrier or a warp operation, and none can complete.
  virtual void on_block_stuck(Block&) {}
};

// clang-format off
#define EMULATOR_EVENTS(X)                                                                         \
  X(on_allocate) X(on_release) X(on_enqueue) X(on_device_enqueue) X(on_operation_start)            \
  X(on_operation_end) X(on_operation_complete) X(on_transfer) X(on_allocate_in_stream)             \
  X(on_free_in_stream) X(on_host_wait) X(on_repeat_offered) X(on_repeat) X(on_call_failed)         \
  X(on_errors_read) X(on_error_ahead) X(on_program_end) X(on_grid_start) X(on_grid_resume)         \
  X(on_commit) X(on_merge) X(on_round_end) X(on_grid_pause) X(on_grid_end) X(on_deadlock)          \
  X(on_block_start) X(on_block_end) X(on_call) X(on_stretch) X(on_instruction)                     \
  X(on_division_by_zero) X(on_fence) X(on_barrier_arrive) X(on_barrier) X(on_warp_operation)       \
  X(on_device_free) X(on_bad_access) X(on_bad_free) X(on_stack_overflow) X(on_lane_not_in_mask)    \
  X(on_block_stuck) X(on_undefined_use) X(on_profiler_switch) X(on_copy_step) X(on_barrier_step) \
  X(on_report) X(on_prefetch) X(on_times_wanted) X(on_timestamp) X(on_time_read)
// clang-format on

// Those that hear of one event. Calling it tells them.
template <auto event>
struct Audience : std::vector<Observer*> {
  template <class... Arguments>
  void operator()(Arguments&&... arguments) const {
    for (Observer* observer : *this) (observer->*event)(arguments...);
  }
};

struct Observers {
#define EMULATOR_AUDIENCE(name) Audience<&Observer::name> name;
  EMULATOR_EVENTS(EMULATOR_AUDIENCE)
#undef EMULATOR_AUDIENCE
  std::array<Audience<&Observer::on_access>, 6> on_access_in;  // by Space

  // Observers hear of each event in the order in which they were added.
  template <class T>
  void add(T& observer) {
#define EMULATOR_OVERRIDES(name) (!std::is_same_v<decltype(&T::name), decltype(&Observer::name)>)
#define EMULATOR_JOIN(name) \
  if (EMULATOR_OVERRIDES(name)) name.push_back(&observer);
    EMULATOR_EVENTS(EMULATOR_JOIN)
    for (std::size_t space = 0; EMULATOR_OVERRIDES(on_access) && space < on_access_in.size();
         ++space) {
      if (observer.hears_accesses_in(static_cast<Space>(space)))
        on_access_in[space].push_back(&observer);
    }
#undef EMULATOR_JOIN
#undef EMULATOR_OVERRIDES
  }

  void remove(const Observer& observer) {
#define EMULATOR_LEAVE(name) std::erase(name, &observer);
    EMULATOR_EVENTS(EMULATOR_LEAVE)
#undef EMULATOR_LEAVE
    for (auto& audience : on_access_in) std::erase(audience, &observer);
  }
};

}  // namespace emulator
