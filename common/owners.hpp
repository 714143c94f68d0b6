// Owners give back what CUDA handed out, on every path out of a scope. A destructor has nobody to
// tell, so an error there is left for the next checked call to find.
#pragma once

#include <cstddef>
#include <memory>

#include "check.hpp"

namespace lab {

struct Release {
  void operator()(void* memory) const { cudaFree(memory); }
  void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
};

struct ReleasePinned {
  void operator()(void* memory) const { cudaFreeHost(memory); }
};

template <class T>
using DevicePtr = std::unique_ptr<T, Release>;  // from cudaMalloc or cudaMallocManaged
template <class T>
using PinnedPtr = std::unique_ptr<T, ReleasePinned>;  // from cudaMallocHost
using Stream = std::unique_ptr<CUstream_st, Release>;
using Event = std::unique_ptr<CUevent_st, Release>;

// What lesson 01 spells out, for the lessons after it.
template <class T>
DevicePtr<T> device_array(std::size_t count) {
  T* memory = nullptr;
  CUDA_CHECK(cudaMalloc(&memory, count * sizeof(T)));
  return DevicePtr<T>(memory);
}

template <class T>
PinnedPtr<T> pinned_array(std::size_t count) {
  T* memory = nullptr;
  CUDA_CHECK(cudaMallocHost(&memory, count * sizeof(T)));
  return PinnedPtr<T>(memory);
}

// Waits for the device, and fetches one value from it.
template <class T>
T fetch(const T* on_device) {
  T value;
  CUDA_CHECK(cudaMemcpy(&value, on_device, sizeof(T), cudaMemcpyDeviceToHost));
  return value;
}

}  // namespace lab
