#include "support/workers.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <sched.h>

#include <atomic>

// ThreadSanitizer cannot see how an uninstrumented oneTBB orders its tasks, so this file is built
// without it, and tells it. These are null in any other build.
extern "C" [[gnu::weak]] void __tsan_acquire(void* address);
extern "C" [[gnu::weak]] void __tsan_release(void* address);

namespace emulator {
namespace {

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void tell_sanitizer(void (*function)(void*), void* address) {
  if (function != nullptr) function(address);
}

}  // namespace

struct Workers::Arena {
  explicit Arena(unsigned count)
      : limit(tbb::global_control::max_allowed_parallelism, std::max(count, usable_cores())),
        arena(static_cast<int>(count)) {}

  tbb::global_control limit;  // without which there would be no more threads than cores
  tbb::task_arena arena;
};

Workers::Workers(unsigned count) : count_(count != 0 ? count : usable_cores()) {}

Workers::~Workers() = default;

void Workers::run(unsigned tasks, const Work& work) {
  std::atomic<unsigned> next = 0;
  char start = 0, end = 0;
  const auto take_tasks = [&](unsigned worker) {
    tell_sanitizer(__tsan_acquire, &start);
    for (unsigned task = 0; (task = next++) < tasks;) work(task, worker);
    tell_sanitizer(__tsan_release, &end);
  };
  if (count_ == 1 || tasks <= 1) return take_tasks(0);
  if (!arena_) arena_ = std::make_unique<Arena>(count_);
  tell_sanitizer(__tsan_release, &start);
  arena_->arena.execute([&] {
    tbb::parallel_for(0U, std::min(count_, tasks), take_tasks, tbb::simple_partitioner());
  });
  tell_sanitizer(__tsan_acquire, &end);
}

}  // namespace emulator
