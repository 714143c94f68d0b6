// What rewritten kernels, launches and __shared__ declarations call.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#ifndef cudaStreamTailLaunch
#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)
#endif

namespace emulator {

constexpr unsigned most_threads = 1024;

constexpr unsigned thread_limit(unsigned threads = most_threads, unsigned /*blocks*/ = 0) {
  return threads;
}

void prepare_bytes(const char* name, unsigned thread_limit, void (*body)(void*),
                   const void* arguments, std::size_t size);

// Everything that the body calls is inlined, because the compiler does not instrument the load of a
// struct that is passed to a call, nor the store of one that is returned.
template <class Body>
[[gnu::flatten]] void run_body(void* body) {
  (*static_cast<Body*>(body))();
}

// Keeps a kernel's body, with the arguments that it captured, for the launch that follows. It is
// inlined so that its caller's address, which identifies the kernel, can be found.
template <class Body>
[[gnu::always_inline]] inline void prepare(const char* name, unsigned thread_limit, Body body) {
  prepare_bytes(name, thread_limit, run_body<Body>, &body, sizeof body);
}

void launch(dim3 grid, dim3 block, std::size_t shared_bytes = 0, cudaStream_t stream = nullptr);

struct SharedSlot {
  void* memory;
  std::uint32_t block;  // the last one that it was poisoned for
};

void* shared_memory(SharedSlot& slot, std::size_t bytes, const char* name);
void* dynamic_shared_memory();

template <class T, class Site>
T& static_shared(const char* name) {
  static SharedSlot slot;
  return *static_cast<T*>(shared_memory(slot, sizeof(T), name));
}

template <class T, class Site>
T& dynamic_shared(const char* /*name*/) {
  return *static_cast<T*>(dynamic_shared_memory());
}

// While one exists, the host may touch device memory: Thrust and cuRAND do their work there.
struct LibraryCall {
  LibraryCall();
  LibraryCall(const LibraryCall&) = delete;
  LibraryCall& operator=(const LibraryCall&) = delete;
  ~LibraryCall();
};

// Memory for Thrust's containers, which the host and kernels may both touch.
void* library_allocate(std::size_t bytes);
void library_free(void* memory);

}  // namespace emulator

// The toolkit declares these overloads for nvcc alone.
#ifndef __CUDACC__
template <class... Parameters>
cudaError_t cudaFuncSetAttribute(void (*kernel)(Parameters...), cudaFuncAttribute attribute,
                                 int value) {
  return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}

template <class T>
cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, std::size_t bytes,
                               std::size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol(static_cast<const void*>(&symbol), from, bytes, offset, kind);
}

template <class T>
cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, std::size_t bytes,
                                 std::size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, static_cast<const void*>(&symbol), bytes, offset, kind);
}
#endif
