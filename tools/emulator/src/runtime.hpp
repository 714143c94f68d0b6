// The emulated device, and the state that every part of the emulator shares.
#pragma once

#include <cuda_runtime.h>

#include <atomic>
#include <cstddef>
#include <mutex>

namespace emulator {

// The limits of sm_75, the oldest GPU that the course supports.
constexpr int multiprocessors = 2;
constexpr int threads_per_multiprocessor = 1024;
constexpr std::size_t default_shared_bytes = std::size_t{48} << 10;
constexpr std::size_t most_shared_bytes = std::size_t{64} << 10;
constexpr dim3 largest_block{1024, 1024, 64};
constexpr dim3 largest_grid{0x7fffffff, 65535, 65535};

struct Settings {
  bool checking;
  bool concurrent_managed_access;
  std::size_t memory_bytes;
};

const Settings& settings();

inline std::size_t pending_launch_limit = 2048;

// Whether this host thread is running a kernel.
inline constinit thread_local bool in_kernel = false;

// Whether the accesses made now are a kernel's own, and are to be checked.
inline constinit std::atomic<bool> watching = false;

// The emulator may share an instrumented copy of a template with the user's code, so it stops
// watching while it works.
class Unwatched {
 public:
  Unwatched() : was_(watching.load(std::memory_order_relaxed)) {
    watching.store(false, std::memory_order_relaxed);
  }
  Unwatched(const Unwatched&) = delete;
  Unwatched& operator=(const Unwatched&) = delete;
  ~Unwatched() { watching.store(was_, std::memory_order_relaxed); }

 private:
  bool was_;
};

inline std::recursive_mutex device_mutex;

// Opens every runtime call that touches shared state: host threads take turns on the device.
struct Call {
  std::scoped_lock<std::recursive_mutex> lock{device_mutex};
  Unwatched unwatched;
};

// Keeps the error for cudaGetLastError, in the host or device thread that is running.
cudaError_t fail(cudaError_t error);

// State that outlives every static object of the user's, whose destructor may call cudaFree.
template <class T>
T& forever() {
  static T* const object = new T;
  return *object;
}

}  // namespace emulator
