#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>

// The machine cannot run this step, which is no fault of the step's.
struct NoOpenCl : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What can be done while the OpenCL objects are alive.
struct OpenClJob {
  std::string device;
  bool on_gpu;
  std::function<void()> poison;
  std::function<double()> add;  // waits, and returns the kernel's milliseconds
  std::function<void(float* c)> read;
};

// Sets up OpenCL with a and b on its device, calls `use`, and releases everything. It is weak, so
// its address is null in a build with no OpenCL.
[[gnu::weak]] void with_opencl(const float* a, const float* b, std::size_t n,
                               const std::function<void(const OpenClJob&)>& use);
