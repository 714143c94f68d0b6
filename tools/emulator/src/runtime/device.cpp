// Choosing, describing, configuring and resetting the device.
#include "runtime/device.hpp"

#include <cstdio>

#include "runtime/handles.hpp"
#include "runtime/kernel.hpp"
#include "runtime/memory.hpp"
#include "runtime/stream.hpp"
#include "support/text.hpp"

namespace emulator::runtime {
namespace {

struct DeviceSettings {
  unsigned flags = cudaDeviceMapHost;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  std::uint64_t pending_launches = 2048;
  std::uint64_t synchronization_depth = 2;
  std::uint64_t l2_fetch_bytes = 64;
  std::uint64_t persisting_l2_bytes = 0;
  bool heap_is_fixed = false;
  bool printf_buffer_is_fixed = false;
};

DeviceSettings& device_settings() { return state<DeviceSettings>(); }

constexpr const char* pci_bus_id = "0000:01:00.0";

std::uint64_t& limit_of(cudaLimit limit) {
  switch (limit) {
    case cudaLimitStackSize:
      return machine().limits.stack_bytes;
    case cudaLimitPrintfFifoSize:
      return machine().limits.printf_bytes;
    case cudaLimitMallocHeapSize:
      return machine().limits.heap_bytes;
    case cudaLimitDevRuntimeSyncDepth:
      return device_settings().synchronization_depth;
    case cudaLimitDevRuntimePendingLaunchCount:
      return device_settings().pending_launches;
    case cudaLimitMaxL2FetchGranularity:
      return device_settings().l2_fetch_bytes;
    case cudaLimitPersistingL2CacheSize:
      return device_settings().persisting_l2_bytes;
    default:
      fail(cudaErrorUnsupportedLimit, "there is no such limit");
  }
}

void set_flags(unsigned flags) {
  require((flags & ~cudaDeviceMask) == 0, "the flags are not valid for a device");
  require(std::popcount(flags & cudaDeviceScheduleMask) <= 1,
          "the flags name more than one way to wait");
  device_settings().flags = flags | cudaDeviceMapHost;
}

}  // namespace

std::size_t limit_value(cudaLimit limit) { return limit_of(limit); }

void fix_limits_used_by(const Function& kernel) {
  device_settings().heap_is_fixed |= kernel.reach().uses_heap;
  device_settings().printf_buffer_is_fixed |= kernel.reach().prints;
}

cudaFuncCache checked(cudaFuncCache preference) {
  require(static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual,
          "the preference is not a cudaFuncCache");
  return preference;
}

void check_device(int device) {
  if (device == 0) return;
  fail(cudaErrorInvalidDevice, fmt::format("there is no device {}: the only one is 0", device));
}

}  // namespace emulator::runtime

using namespace emulator;
using namespace emulator::runtime;

cudaError_t cudaDeviceSynchronize() {
  return api_call(__func__, [] {
    forbid_during_capture();
    wait_for_device();
  });
}

cudaError_t cudaDeviceReset() {
  return api_call_despite_fault(__func__, [] {
    try {
      wait_for_device();
    } catch (const ApiError&) {  // NOLINT(bugprone-empty-catch): a reset is how a fault is cleared
    }
    scheduler().clear_fault();
    state<StickyError>() = {};
    free_all_memory();
    handles().destroy_all();
    reset_default_streams();
    abandon_captures();
    reset_kernel_settings();
    for (Module& module : machine().program.modules) module.reset_variables();
    machine().limits = {};
    device_settings() = {};
  });
}

cudaError_t cudaGetDeviceCount(int* count) {
  return api_call_despite_fault(__func__, [&] { output(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return api_call_despite_fault(__func__, [&] { output(device) = 0; });
}

cudaError_t cudaSetDevice(int device) {
  return api_call_despite_fault(__func__, [&] { check_device(device); });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return api_call(__func__, [&] {
    check_device(device);
    if ((flags & cudaInitDeviceFlagsAreValid) != 0) set_flags(device_flags);
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return api_call_despite_fault(__func__, [&] {
    input(wanted);
    output(device) = 0;
  });
}

cudaError_t cudaSetValidDevices(int* devices, int count) {
  return api_call(__func__, [&] {
    for (int i = 0; i < count; ++i) check_device((&input(devices))[i]);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api_call(__func__, [&] { set_flags(flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return api_call(__func__, [&] { output(flags) = device_settings().flags; });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int device) {
  return api_call_despite_fault("cudaGetDeviceProperties", [&] {
    check_device(device);
    output(result) = properties();
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return api_call_despite_fault(__func__, [&] {
    check_device(device);
    output(value) = attribute_value(attribute);
  });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* width, const cudaChannelFormatDesc*,
                                                 int device) {
  return api_call(__func__, [&] {
    check_device(device);
    output(width) = attribute_value(cudaDevAttrMaxTexture1DLinearWidth);
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return api_call(__func__, [&] {
    check_device(device);
    require(length > 0, "there is no room for the text");
    std::snprintf(&output(text), length, "%s", pci_bus_id);
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return api_call(__func__, [&] {
    if (std::string_view(&input(text)).find("01:00") == std::string_view::npos) {
      fail(cudaErrorInvalidDevice, fmt::format("the only device is at {}", pci_bus_id));
    }
    output(device) = 0;
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api_call(__func__, [&] {
    if (limit == cudaLimitPersistingL2CacheSize && machine().card.persisting_l2_bytes == 0) {
      fail(cudaErrorUnsupportedLimit, "persisting accesses need compute capability 8.0");
    }
    require(limit != cudaLimitPersistingL2CacheSize || value <= machine().card.persisting_l2_bytes,
            "that is more than cudaDevAttrMaxPersistingL2CacheSize");
    require(limit != cudaLimitMaxL2FetchGranularity || value <= 128,
            "the L2 cache fetches at most 128 bytes at a time");
    require(
        limit != cudaLimitMallocHeapSize || !device_settings().heap_is_fixed,
        "the heap's size cannot change once a kernel that calls malloc or free has been launched");
    require(limit != cudaLimitPrintfFifoSize || !device_settings().printf_buffer_is_fixed,
            "the buffer's size cannot change once a kernel that calls printf has been launched");
    require(limit != cudaLimitStackSize || value <= 512 << 10, "a stack has at most 512 KiB");
    if (value > machine().memory.total_bytes()) {
      fail(cudaErrorMemoryAllocation, "the device has not that much memory");
    }
    limit_of(limit) = value;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return api_call(__func__, [&] { output(value) = limit_of(limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return api_call(__func__, [&] { device_settings().cache = checked(preference); });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return api_call(__func__, [&] { output(preference) = device_settings().cache; });
}

// The size of a bank is fixed, and there is nothing in L2 to change.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
  return api_call(__func__, [] {});
}
cudaError_t cudaCtxResetPersistingL2Cache() {
  return api_call(__func__, [] {});
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* bank_size) {
  return api_call(__func__, [&] { output(bank_size) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return api_call(__func__, [&] {
    check_device(device);
    check_device(peer);
    output(can) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/) {
  return api_call(__func__, [] { fail(cudaErrorInvalidDevice, "there is no other device"); });
}

cudaError_t cudaDeviceDisablePeerAccess(int /*peer*/) {
  return api_call(__func__, [] { fail(cudaErrorInvalidDevice, "there is no other device"); });
}

// Their header is a package of its own, which a toolkit may lack.
extern "C" cudaError_t cudaProfilerStart() {
  return api_call(__func__, [] { machine().observers.on_profiler_switch(true); });
}

extern "C" cudaError_t cudaProfilerStop() {
  return api_call(__func__, [] { machine().observers.on_profiler_switch(false); });
}

cudaError_t cudaDriverGetVersion(int* version) {
  return api_call_despite_fault(__func__, [&] { output(version) = CUDART_VERSION; });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return api_call_despite_fault(__func__, [&] { output(version) = CUDART_VERSION; });
}
