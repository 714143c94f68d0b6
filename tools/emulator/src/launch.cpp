// Launches, from the host and from kernels.
#include <unwind.h>

#include <deque>
#include <iterator>
#include <map>
#include <utility>

#include "memory.hpp"
#include "scheduler.hpp"

namespace emulator {
namespace {

struct Launches {
  std::deque<Grid> queue;      // in the order in which they will run
  std::vector<Grid> children;  // of the running grid
  std::vector<Grid> tails;
  std::map<const void*, std::size_t> raised_limits;  // of dynamic shared memory, by kernel
};

thread_local Grid prepared;

bool within(dim3 shape, dim3 limit) {
  return shape.x - 1 < limit.x && shape.y - 1 < limit.y && shape.z - 1 < limit.z;  // 0 wraps round
}

cudaError_t validate(Grid& grid) {
  const std::size_t threads = std::size_t{grid.threads.x} * grid.threads.y * grid.threads.z;
  if (!within(grid.blocks, largest_grid) || !within(grid.threads, largest_block) ||
      threads > most_threads) {
    // CUDA 13 changed the host's answer, and not the device's.
    return CUDART_VERSION >= 13000 && !in_kernel ? cudaErrorInvalidValue
                                                 : cudaErrorInvalidConfiguration;
  }
  const auto& raised = forever<Launches>().raised_limits;
  const auto found = raised.find(grid.kernel);
  grid.shared_limit = found == raised.end() ? default_shared_bytes : most_shared_bytes;
  const std::size_t dynamic_limit = found == raised.end() ? default_shared_bytes : found->second;
  const bool fits = threads <= grid.thread_limit && grid.dynamic_shared_bytes <= dynamic_limit;
  return fits ? cudaSuccess : cudaErrorInvalidValue;
}

void queue_child(Grid grid, cudaStream_t stream) {
  auto& [queue, children, tails, raised_limits] = forever<Launches>();
  if (queue.size() + children.size() + tails.size() >= pending_launch_limit) {
    fail(cudaErrorLaunchPendingCountExceeded);
    return;
  }
  (stream == cudaStreamTailLaunch ? tails : children).push_back(std::move(grid));
}

// Runs a grid, then each of its children with all that they launch, then its tail launches.
void run_with_descendants(Grid first) {
  auto& [queue, children, tails, raised_limits] = forever<Launches>();
  catch_page_faults();
  open_memory();
  queue.push_back(std::move(first));
  while (!queue.empty()) {
    const Grid grid = std::move(queue.front());
    queue.pop_front();
    if (!run_grid(grid)) fail(cudaErrorInvalidValue);
    for (std::vector<Grid>* launched : {&tails, &children}) {
      std::move(launched->rbegin(), launched->rend(), std::front_inserter(queue));
      launched->clear();
    }
  }
  note_launch();
  close_memory();
}

}  // namespace

void prepare_bytes(const char* name, unsigned thread_limit, void (*body)(void*),
                   const void* arguments, std::size_t size) {
  const Call call;
  if (prepared.body != nullptr) {
    report(std::string("kernel ") + prepared.name + " was called without <<<...>>>", {});
  }
  const auto* bytes = static_cast<const char*>(arguments);
  const void* kernel = _Unwind_FindEnclosingFunction(__builtin_return_address(0));
  prepared = {name, kernel, thread_limit, body, {bytes, bytes + size}};
}

void launch(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
  const Call call;
  Grid launched = std::exchange(prepared, {});
  launched.blocks = grid;
  launched.threads = block;
  launched.dynamic_shared_bytes = shared_bytes;
  if (const cudaError_t error = validate(launched)) {
    fail(error);
  } else if (in_kernel) {
    queue_child(std::move(launched), stream);
  } else {
    run_with_descendants(std::move(launched));
  }
}

}  // namespace emulator

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  using namespace emulator;
  const Call call;
  if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize) {
    return cudaSuccess;  // the rest are hints
  }
  if (static_cast<std::size_t>(value) > most_shared_bytes) return fail(cudaErrorInvalidValue);
  forever<Launches>().raised_limits[func] = value;
  return cudaSuccess;
}
