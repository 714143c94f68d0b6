// The library's inside: ordinary C++, with owners and exceptions.
#pragma once

#include <cstddef>

#include "../../common/owners.hpp"

namespace vecops {

class Engine {
 public:
  Engine();

  // On arrays in host memory.
  void saxpy(std::size_t n, float a, const float* x, float* y);
  double dot(std::size_t n, const float* x, const float* y);

  // On arrays that cudaMalloc returned. The saxpy is only queued.
  void saxpy_on_device(std::size_t n, float a, const float* x, float* y);
  double dot_on_device(std::size_t n, const float* x, const float* y);
  double saxpy_dot_on_device(std::size_t n, float a, const float* x, float* y);

  lab::DevicePtr<float> zeros(std::size_t n);
  // Either way between host and device. It comes after all queued work, and waits.
  void copy(std::size_t n, const float* from, float* to);

 private:
  // Launches the kernel, waits for it, and adds up its blocks' sums.
  template <bool fused>
  double run_dot_kernel(std::size_t n, float a, const float* x, const float* y, float* new_y);
  // Copies both arrays to the device, into buffers that grow when they must and never shrink.
  void upload(std::size_t n, const float* x, const float* y);

  lab::Stream stream_;              // its own, so that two handles do not wait for each other
  lab::PinnedPtr<double> partial_;  // in host memory, where a kernel can write with no copy
  lab::DevicePtr<float> x_;
  lab::DevicePtr<float> y_;
  std::size_t capacity_ = 0;
};

}  // namespace vecops
