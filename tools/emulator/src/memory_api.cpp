// The runtime calls that allocate, copy and place memory.
#include <cstring>

#include "image.hpp"
#include "memory.hpp"
#include "runtime.hpp"

using namespace emulator;

namespace {

cudaError_t allocate_for(void** pointer, Kind kind, std::size_t size) {
  const Call call;
  if (pointer == nullptr) return fail(cudaErrorInvalidValue);
  *pointer = nullptr;
  if (size == 0) return cudaSuccess;
  const Region* region = allocate(kind, size);
  if (region == nullptr) return fail(cudaErrorMemoryAllocation);
  *pointer = region->begin;
  return cudaSuccess;
}

cudaError_t free_if(void* pointer, bool pinned) {
  const Call call;
  if (pointer == nullptr) return cudaSuccess;
  Region* region = region_near(pointer);
  if (region == nullptr || region->freed || region->begin != pointer ||
      (region->kind == Kind::pinned) != pinned) {
    return fail(cudaErrorInvalidValue);
  }
  synchronize();
  release(*region);
  return cudaSuccess;
}

// Whether a copy may take these bytes as being on the side that its caller says.
bool fits(const void* address, std::size_t bytes, bool said_device) {
  const Region* region = region_near(address);
  if (region != nullptr) return region->holds(address, bytes);
  return address != nullptr && (!said_device || in_image(address));
}

cudaError_t place(const void* pointer, std::size_t bytes, bool needs_paging) {
  const Call call;
  const Region* region = region_near(pointer);
  if (region == nullptr || region->kind != Kind::managed || !region->holds(pointer, bytes) ||
      bytes == 0) {
    return fail(cudaErrorInvalidValue);
  }
  const bool possible = settings().concurrent_managed_access || !needs_paging;
  return possible ? cudaSuccess : fail(cudaErrorInvalidDevice);
}

}  // namespace

cudaError_t cudaMalloc(void** devPtr, size_t size) {
  return allocate_for(devPtr, Kind::device, size);
}

cudaError_t cudaMallocManaged(void** devPtr, size_t size, unsigned /*flags*/) {
  return allocate_for(devPtr, Kind::managed, size);
}

cudaError_t cudaMallocHost(void** ptr, size_t size) {
  return allocate_for(ptr, Kind::pinned, size);
}

cudaError_t cudaHostAlloc(void** pHost, size_t size, unsigned /*flags*/) {
  return cudaMallocHost(pHost, size);
}

cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t /*stream*/) {
  return cudaMalloc(devPtr, size);
}

cudaError_t cudaFree(void* devPtr) { return free_if(devPtr, false); }
cudaError_t cudaFreeHost(void* ptr) { return free_if(ptr, true); }
cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t /*stream*/) { return cudaFree(devPtr); }

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  const Call call;
  *free = free_bytes();
  *total = settings().memory_bytes;
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  const Call call;
  if (count == 0) return cudaSuccess;
  const bool both = kind == cudaMemcpyDeviceToDevice;
  if (!fits(dst, count, both || kind == cudaMemcpyHostToDevice) ||
      !fits(src, count, both || kind == cudaMemcpyDeviceToHost)) {
    return fail(cudaErrorInvalidValue);
  }
  const Opened target(region_near(dst));
  const Opened source(region_near(src));
  std::memmove(dst, src, count);
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
  const Call call;
  synchronize();
  return cudaMemcpyAsync(dst, src, count, kind);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  return cudaMemcpy(static_cast<char*>(const_cast<void*>(symbol)) + offset, src, count, kind);
}

cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
  return cudaMemcpy(dst, static_cast<const char*>(symbol) + offset, count, kind);
}

cudaError_t cudaMemset(void* devPtr, int value, size_t count) {
  const Call call;
  if (count == 0) return cudaSuccess;
  if (!fits(devPtr, count, true)) return fail(cudaErrorInvalidValue);
  const Opened target(region_near(devPtr));
  std::memset(devPtr, value, count);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t /*stream*/) {
  return cudaMemset(devPtr, value, count);
}

// There is nowhere for pages to move, so these two only refuse what a device would refuse.
#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, cudaMemLocation /*location*/,
                                 unsigned /*flags*/, cudaStream_t /*stream*/) {
  return place(devPtr, count, true);
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise /*advice*/,
                          cudaMemLocation location) {
  return place(devPtr, count, location.type == cudaMemLocationTypeDevice);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, int /*device*/,
                                 cudaStream_t /*stream*/) {
  return place(devPtr, count, true);
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise /*advice*/,
                          int device) {
  return place(devPtr, count, device != cudaCpuDeviceId);
}
#endif
