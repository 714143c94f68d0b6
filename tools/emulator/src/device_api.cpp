// The runtime calls that describe the device, and the last error.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "scheduler.hpp"

using namespace emulator;

namespace {

bool switched_on(const char* variable, bool otherwise) {
  const char* value = std::getenv(variable);
  return value == nullptr || *value == '\0' ? otherwise : std::strcmp(value, "0") != 0;
}

cudaError_t& last_error() {
  static thread_local cudaError_t on_host = cudaSuccess;
  return in_kernel ? block.thread->last_error : on_host;
}

struct ErrorText {
  cudaError_t error;
  const char* name;
  const char* text;
};

// The errors that the emulator can return, in the runtime's own words.
const ErrorText& text_of(cudaError_t error) {
  static constexpr std::array<ErrorText, 9> known{{
      {cudaSuccess, "cudaSuccess", "no error"},
      {cudaErrorInvalidValue, "cudaErrorInvalidValue", "invalid argument"},
      {cudaErrorMemoryAllocation, "cudaErrorMemoryAllocation", "out of memory"},
      {cudaErrorInvalidConfiguration, "cudaErrorInvalidConfiguration",
       "invalid configuration argument"},
      {cudaErrorInvalidDevice, "cudaErrorInvalidDevice", "invalid device ordinal"},
      {cudaErrorInvalidResourceHandle, "cudaErrorInvalidResourceHandle", "invalid resource handle"},
      {cudaErrorUnsupportedLimit, "cudaErrorUnsupportedLimit",
       "limit is not supported on this architecture"},
      {cudaErrorLaunchPendingCountExceeded, "cudaErrorLaunchPendingCountExceeded",
       "launch failed because launch would exceed cudaLimitDevRuntimePendingLaunchCount"},
      {cudaErrorUnknown, "cudaErrorUnknown", "unknown error"},
  }};
  return *std::ranges::find(known.begin(), known.end() - 1, error, &ErrorText::error);
}

}  // namespace

const Settings& emulator::settings() {
  static const Settings chosen{
      .checking = switched_on("LAB_CHECK", false),
      .concurrent_managed_access = switched_on("LAB_CONCURRENT_MANAGED_ACCESS", true),
      .memory_bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize() / 2};
  return chosen;
}

cudaError_t emulator::fail(cudaError_t error) { return last_error() = error; }

cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error(); }
const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).text; }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  return device == 0 ? cudaSuccess : fail(cudaErrorInvalidDevice);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  *prop = {};
  std::ranges::copy("the CPU emulator", prop->name);
  prop->major = 7;
  prop->minor = 5;
  prop->totalGlobalMem = settings().memory_bytes;
  prop->multiProcessorCount = multiprocessors;
  prop->warpSize = warp_size;
  prop->maxThreadsPerBlock = most_threads;
  prop->maxThreadsPerMultiProcessor = threads_per_multiprocessor;
  std::memcpy(prop->maxThreadsDim, &largest_block, sizeof largest_block);
  std::memcpy(prop->maxGridSize, &largest_grid, sizeof largest_grid);
  prop->sharedMemPerBlock = default_shared_bytes;
  prop->sharedMemPerBlockOptin = most_shared_bytes;
  prop->managedMemory = 1;
  prop->concurrentManagedAccess = settings().concurrent_managed_access;
  return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  const Call call;
  cudaDeviceProp is;
  if (const cudaError_t error = cudaGetDeviceProperties(&is, device)) return error;
  const std::initializer_list<std::pair<cudaDeviceAttr, std::size_t>> attributes{
      {cudaDevAttrComputeCapabilityMajor, is.major},
      {cudaDevAttrComputeCapabilityMinor, is.minor},
      {cudaDevAttrMultiProcessorCount, is.multiProcessorCount},
      {cudaDevAttrWarpSize, is.warpSize},
      {cudaDevAttrMaxThreadsPerBlock, is.maxThreadsPerBlock},
      {cudaDevAttrMaxThreadsPerMultiProcessor, is.maxThreadsPerMultiProcessor},
      {cudaDevAttrMaxBlockDimX, largest_block.x},
      {cudaDevAttrMaxBlockDimY, largest_block.y},
      {cudaDevAttrMaxBlockDimZ, largest_block.z},
      {cudaDevAttrMaxGridDimX, largest_grid.x},
      {cudaDevAttrMaxGridDimY, largest_grid.y},
      {cudaDevAttrMaxGridDimZ, largest_grid.z},
      {cudaDevAttrMaxSharedMemoryPerBlock, is.sharedMemPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, is.sharedMemPerBlockOptin},
      {cudaDevAttrManagedMemory, is.managedMemory},
      {cudaDevAttrConcurrentManagedAccess, is.concurrentManagedAccess},
      {cudaDevAttrPageableMemoryAccess, 0},
      {cudaDevAttrKernelExecTimeout, 0},
      {cudaDevAttrL2CacheSize, 0}};
  for (const auto& [known, answer] : attributes) {
    if (known != attr) continue;
    *value = static_cast<int>(answer);
    return cudaSuccess;
  }
  return fail(cudaErrorInvalidValue);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  const Call call;
  if (limit != cudaLimitDevRuntimePendingLaunchCount) return fail(cudaErrorUnsupportedLimit);
  pending_launch_limit = value;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t* pValue, cudaLimit limit) {
  const Call call;
  if (limit != cudaLimitDevRuntimePendingLaunchCount) return fail(cudaErrorUnsupportedLimit);
  *pValue = pending_launch_limit;
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks,
                                                                   const void* /*func*/,
                                                                   int blockSize,
                                                                   size_t /*dynamicSMemSize*/,
                                                                   unsigned /*flags*/) {
  if (blockSize <= 0) return fail(cudaErrorInvalidValue);
  *numBlocks = threads_per_multiprocessor / blockSize;
  return cudaSuccess;
}
