// The one graph of dependencies, and the order in which it runs.
//
// Work runs as soon as it is enqueued, unless something that it depends on has not finished: a
// kernel that spins until the host or another kernel acts, or a host function that blocks. But the
// host knows only of what it has waited for. Faults and printed text come out then, and the
// checkers treat all the rest as still running.
#pragma once

#include <sys/types.h>

#include <condition_variable>
#include <memory>
#include <set>
#include <vector>

#include "engine/fault.hpp"
#include "engine/operation.hpp"

namespace emulator {

struct EndlessLoop;
class Machine;
struct Warp;
struct Work;

enum class Progress : std::uint8_t {
  finished,
  some,     // it is not finished, but it got further
  none,     // it cannot go on until something outside it changes
  on_host,  // a thread of the host is still running it
};

// Work that has started, and that may not finish at once.
class Activity {
 public:
  virtual ~Activity() = default;
  virtual Progress advance() = 0;
  // Whether its own thread is busy, so that it may well finish with no help from anything else.
  [[nodiscard]] virtual bool is_busy_on_host() const { return false; }
  // These two are for a kernel whose progress is `none`.
  [[nodiscard]] virtual const EndlessLoop* endless_loop() const { return nullptr; }
  virtual void declare_deadlock() {}
};

// What a stream or a graph's node is asked to do. It never changes, so it can be shared, and run
// many times.
struct Task {
  virtual ~Task() = default;
  // Null if that was all.
  virtual std::unique_ptr<Activity> start(Work&) const { return nullptr; }

  Operation::Kind kind = Operation::Kind::marker;
  std::string name;
  Origin origin;
  bool runs_after_fault = false;
};

using WorkPointer = std::shared_ptr<Work>;
using WorkList = std::vector<WorkPointer>;  // in which a null stands for nothing

// One run of a task.
struct Work : Operation {
  std::shared_ptr<const Task> task;  // until its own work has finished
  std::unique_ptr<Activity> activity;
  unsigned depth = 0;  // of nested launches

  unsigned blockers = 0;  // predecessors that are not complete
  WorkList successors;
  WorkList children;     // until its own work has finished
  WorkList descendants;  // of the host's work, until it is complete
  unsigned open_children = 0;
  Past substance;  // this and all before it, apart from markers

  bool finished = false;  // its own work
  bool complete = false;  // and its children's
  bool failed = false;    // it or a child had a fault, or it was dropped after one
  bool queried = false;
  unsigned looks = 0;  // at a host function, to see whether it has returned
};

// If this thread runs one. A signal handler reads this, so its first use must not allocate.
[[gnu::tls_model("initial-exec")]] inline thread_local Operation* this_host_function = nullptr;

// The caller holds the machine's lock. The functions that run work may let other threads' calls in.
class Scheduler {
 public:
  explicit Scheduler(Machine& machine) : machine_(machine) {}

  // Adds the host's work to the graph.
  WorkPointer enqueue(std::shared_ptr<const Task> task, std::string stream,
                      const WorkList& predecessors);
  // Adds work for a thread of a running kernel. It runs when that kernel ends or pauses.
  WorkPointer enqueue_child(std::shared_ptr<const Task> task, const WorkList& predecessors,
                            bool is_tail_launch, Warp& warp, unsigned lane);
  // How much work from kernels has not yet started.
  [[nodiscard]] std::size_t pending_children() const { return children_not_started_; }

  void run_what_can_run();
  // Returns when the work is complete, without the host coming to know it.
  void run_until_complete(const WorkList& works);
  // Waits, so that the host knows. False if that brings a fault to light.
  [[nodiscard]] bool wait_for(const WorkList& works);
  // Whether a query finds the work done. On a GPU work takes time, so the first query of work that
  // nothing has waited for finds it not ready.
  bool is_ready(const WorkList& works);

  // For work that is all but done when its call returns. The host knows of it after any call that
  // takes time: a wait for anything at all, or an allocation.
  void note_nearly_done(const WorkPointer& work);
  void settle_nearly_done_work();

  [[nodiscard]] const Past& known_to_host() const { return known_; }
  // Whether the host has waited for all but markers in this work, and in what comes before it.
  [[nodiscard]] bool is_known_complete(const Work& work) const {
    return known_.holds(work.substance);
  }
  // Waiting for these is waiting for everything.
  [[nodiscard]] const WorkList& last_of_each_chain() const { return last_of_chain_; }

  // Ends the work with a fault. All work after it is dropped.
  void set_fault(Work& work, Fault fault);
  void clear_fault() { first_fault_ = {}; }
  struct FirstFault {
    Fault fault = Fault::none;
    std::string culprit;  // the operation's name
  };
  [[nodiscard]] const FirstFault& first_fault() const { return first_fault_; }

  // Threads that will never change what a kernel waits for.
  std::vector<pid_t> passive_threads;

 private:
  // Children go before their parent's later siblings, which keeps few launches pending.
  struct DeepestFirst {
    bool operator()(const WorkPointer& a, const WorkPointer& b) const {
      return a->depth != b->depth ? a->depth > b->depth : a->id < b->id;
    }
  };

  WorkPointer make_work(std::shared_ptr<const Task> task, std::string stream,
                        const WorkList& predecessors);
  void join_chain(const WorkPointer& work, const WorkList& predecessors);
  bool make_known(const Work& work);
  void release_tail_launches(Work& parent);
  void finish(Work& finished);
  void start(const WorkPointer& work);
  Progress take_turn(const WorkPointer& work);
  Progress advance();
  [[nodiscard]] bool informs_host(const Work& work) const;
  [[nodiscard]] bool stalled_work_cannot_free_itself() const;
  bool host_cannot_act();
  void let_other_threads_in(unsigned microseconds);
  [[noreturn]] void run_stalled_work_in_background();

  Machine& machine_;
  std::uint64_t made_ = 0;
  std::set<WorkPointer, DeepestFirst> ready_;
  WorkList stalled_;
  WorkList nearly_done_;
  WorkList families_;  // the host's work that has finished, and whose children have not
  WorkList last_of_chain_;
  Past known_;
  std::size_t children_not_started_ = 0;
  FirstFault first_fault_;

  std::condition_variable_any work_has_stalled_;
  bool has_background_thread_ = false;
};

}  // namespace emulator
