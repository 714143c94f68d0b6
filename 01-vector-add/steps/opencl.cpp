// The vectorized kernel in OpenCL. CUDA's runtime does the first six stages unasked.
#include "opencl.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <cmath>
#include <memory>
#include <vector>

#include "common/grid.hpp"
#include "vector_add.hpp"

#define CL_CHECK(call) check((call), #call, __LINE__)
// For the calls that return an object, and put their status in their last argument.
#define CL_CREATE(release, create, ...)                                               \
  [&] {                                                                               \
    cl_int status = CL_SUCCESS;                                                       \
    auto* object = create(__VA_ARGS__, &status);                                      \
    check(status, #create, __LINE__);                                                 \
    return std::shared_ptr<std::remove_pointer_t<decltype(object)>>(object, release); \
  }()

namespace {

constexpr const char* kernel_source = R"(
__kernel void add(__global const float* a, __global const float* b, __global float* c, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n / 4) {
    ((__global float4*)c)[i] = ((__global const float4*)a)[i] + ((__global const float4*)b)[i];
  } else {
    for (size_t rest = 4 * i; rest < n; ++rest) c[rest] = a[rest] + b[rest];
  }
})";

void check(cl_int status, const char* call, int line) {
  if (status == CL_SUCCESS) return;
  throw std::runtime_error(
      lab::describe_failure("OpenCL error " + std::to_string(status), call, __FILE__, line));
}

template <class T>
T info(cl_device_id device, cl_device_info what) {
  T value{};
  CL_CHECK(clGetDeviceInfo(device, what, sizeof value, &value, nullptr));
  return value;
}

// One OpenCL event holds both of the times that CUDA needs two for.
double ms_of(cl_event event) {
  cl_ulong start = 0;
  cl_ulong end = 0;
  CL_CHECK(
      clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr));
  CL_CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
  return static_cast<double>(end - start) / 1e6;
}

cl_device_id choose_device() {
  // 1. Platforms: one for each vendor's driver.
  cl_uint count = 0;
  const cl_int status = clGetPlatformIDs(0, nullptr, &count);
  if (status != CL_SUCCESS || count == 0) {
    throw NoOpenCl("no OpenCL platform (error " + std::to_string(status) +
                   "); PoCL is one for any CPU");
  }
  std::vector<cl_platform_id> platforms(count);
  CL_CHECK(clGetPlatformIDs(count, platforms.data(), nullptr));
  // 2. A device: a GPU on any platform, or else whatever there is.
  for (const cl_device_type type :
       std::array<cl_device_type, 2>{CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL}) {
    for (cl_platform_id platform : platforms) {
      cl_device_id device = nullptr;
      if (clGetDeviceIDs(platform, type, 1, &device, nullptr) == CL_SUCCESS) return device;
    }
  }
  throw NoOpenCl("no OpenCL platform has a device");
}

}  // namespace

void with_opencl(const float* a, const float* b, std::size_t n,
                 const std::function<void(const OpenClJob&)>& use) {
  cl_device_id device = choose_device();
  const std::string name = info<std::array<char, 1024>>(device, CL_DEVICE_NAME).data();
  const std::size_t bytes = n * sizeof(float);
  if (bytes > info<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) ||
      3 * bytes > info<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE)) {
    throw NoOpenCl("OpenCL on " + name + " has no room for arrays of this size");
  }

  // 3. A context, which owns the rest, and 4. a queue, which is CUDA's stream.
  const auto context =
      CL_CREATE(clReleaseContext, clCreateContext, nullptr, 1, &device, nullptr, nullptr);
  const auto queue = CL_CREATE(clReleaseCommandQueue, clCreateCommandQueue, context.get(), device,
                               CL_QUEUE_PROFILING_ENABLE);

  // 5. A program, compiled now for this device, and 6. the kernel in it.
  const char* source = kernel_source;
  const auto program =
      CL_CREATE(clReleaseProgram, clCreateProgramWithSource, context.get(), 1, &source, nullptr);
  CL_CHECK(clBuildProgram(program.get(), 1, &device, "", nullptr, nullptr));
  const auto kernel = CL_CREATE(clReleaseKernel, clCreateKernel, program.get(), "add");

  // 7. Buffers, which may not be empty, and the kernel's arguments one by one.
  const std::size_t room = std::max(bytes, sizeof(float));
  std::array<std::shared_ptr<_cl_mem>, 3> buffers;
  for (cl_uint i = 0; i < buffers.size(); ++i) {
    buffers[i] = CL_CREATE(clReleaseMemObject, clCreateBuffer, context.get(), CL_MEM_READ_WRITE,
                           room, nullptr);
    cl_mem buffer = buffers[i].get();
    CL_CHECK(clSetKernelArg(kernel.get(), i, sizeof(cl_mem), &buffer));
    if (i == 2 || n == 0) continue;
    CL_CHECK(clEnqueueWriteBuffer(queue.get(), buffer, CL_TRUE, 0, bytes, i == 0 ? a : b, 0,
                                  nullptr, nullptr));
  }
  const cl_ulong count = n;
  CL_CHECK(clSetKernelArg(kernel.get(), 3, sizeof count, &count));
  cl_mem sums = buffers[2].get();

  const auto poison = [&] {
    const float nan = NAN;
    CL_CHECK(
        clEnqueueFillBuffer(queue.get(), sums, &nan, sizeof nan, 0, room, 0, nullptr, nullptr));
    CL_CHECK(clFinish(queue.get()));
  };
  // 8. The launch. OpenCL counts work items, not groups, and wants a whole number of groups.
  const auto add = [&] {
    if (n == 0) return 0.0;
    const std::size_t local = block_size;
    const std::size_t global = lab::ceil_div(lab::ceil_div(n, 4), local) * local;
    cl_event event = nullptr;
    CL_CHECK(clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &global, &local, 0,
                                    nullptr, &event));
    const std::shared_ptr<_cl_event> owner(event, clReleaseEvent);
    CL_CHECK(clWaitForEvents(1, &event));
    return ms_of(event);
  };
  // 9. The read.
  const auto read = [&](float* c) {
    if (n > 0) {
      CL_CHECK(clEnqueueReadBuffer(queue.get(), sums, CL_TRUE, 0, bytes, c, 0, nullptr, nullptr));
    }
  };
  use({name, (info<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0, poison, add,
       read});
}  // 10. The owners release it all, last first.
