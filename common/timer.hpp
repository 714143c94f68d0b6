// A launch returns before its kernel runs, so a host clock around it times only the asking. Events
// travel down the same queue as the work, and the device stamps each as it passes.
#pragma once

#include "common/owners.hpp"

namespace lab {

inline Event record_event() {
  cudaEvent_t event = nullptr;
  CUDA_CHECK(cudaEventCreate(&event));
  Event owner(event);
  CUDA_CHECK(cudaEventRecord(event));
  return owner;
}

// Milliseconds that the device spends on what `work` queues.
template <class Work>
double device_ms(const Work& work) {
  const Event start = record_event();
  work();
  const Event stop = record_event();
  CUDA_CHECK(cudaEventSynchronize(stop.get()));
  float ms = 0;
  CUDA_CHECK(cudaEventElapsedTime(&ms, start.get(), stop.get()));
  return ms;
}

}  // namespace lab
