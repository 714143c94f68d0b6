#pragma once

#include <functional>
#include <memory>

namespace emulator {

// The host's threads that share a launch's work.
class Workers {
 public:
  explicit Workers(unsigned count);  // 0 for as many as the process may use cores
  ~Workers();

  [[nodiscard]] unsigned count() const { return count_; }

  // Calls work(task, worker) for each task from 0 up, and returns when all are done. No two calls
  // that overlap in time have the same `worker`, which is less than count().
  using Work = std::function<void(unsigned task, unsigned worker)>;
  void run(unsigned tasks, const Work& work);

 private:
  struct Arena;

  unsigned count_;
  std::unique_ptr<Arena> arena_;  // made when it is first needed
};

}  // namespace emulator
