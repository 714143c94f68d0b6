#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "engine/kernel_run.hpp"
#include "runtime/device.hpp"
#include "runtime/kernel.hpp"
#include "runtime/stream.hpp"
#include "support/text.hpp"

namespace emulator::runtime {
namespace {

// What the host's runtime returns for a grid or a block of an impossible shape.
constexpr cudaError_t bad_shape_on_host =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

void check_dimensions(const char* noun, dim3 given, const int (&limits)[3], cudaError_t error) {
  const std::array<unsigned, 3> sizes{given.x, given.y, given.z};
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    if (sizes[axis] >= 1 && sizes[axis] <= static_cast<unsigned>(limits[axis])) continue;
    fail(error,
         fmt::format("the {}'s size in {} is {}, and must be from 1 to {}", noun, "xyz"[axis],
                     sizes[axis], limits[axis]),
         sizes[axis] == 0 ? "round the number of blocks up, and skip a launch with nothing to do"
                          : "spread the work over the dimensions differently");
  }
}

void check_limits(const Function& kernel, const LaunchShape& shape, cudaError_t bad_shape) {
  const std::uint64_t threads = Dim3{shape.block.x, shape.block.y, shape.block.z}.count();
  if (threads > max_threads_per_block) {
    fail(bad_shape,
         fmt::format("a block has at most {} threads, and this one has {}", max_threads_per_block,
                     threads),
         "use smaller blocks, and more of them");
  }
  check_dimensions("block", shape.block, properties().maxThreadsDim, bad_shape);
  check_dimensions("grid", shape.grid, properties().maxGridSize, bad_shape);
  if (kernel.syntax.max_threads != 0 && threads > kernel.syntax.max_threads) {
    fail(cudaErrorInvalidValue,
         fmt::format(
             "the kernel's __launch_bounds__ allow {} threads in a block, and this one has {}",
             kernel.syntax.max_threads, threads),
         "use smaller blocks, or raise the bound");
  }
  check_card_runs(kernel);
  if (kernel.syntax.cluster_blocks > 1) unsupported("thread block clusters");
  const unsigned registers = kernel.reach().registers;
  if (threads > max_threads_with(registers)) {
    fail(cudaErrorLaunchOutOfResources,
         fmt::format("each thread of this kernel needs {} registers, so a block has room for {} "
                     "threads, and this one has {}",
                     registers, max_threads_with(registers), threads),
         fmt::format("use smaller blocks, or give the kernel __launch_bounds__({}), which makes "
                     "the compiler use fewer registers",
                     threads));
  }
  if (kernel.static_shared_bytes() > default_shared_bytes_per_block) {
    fail(cudaErrorInvalidValue,
         fmt::format("a block has at most {} bytes of static shared memory, and this one has {}",
                     default_shared_bytes_per_block, kernel.static_shared_bytes()));
  }
  const std::uint64_t limit = settings_of(kernel).max_dynamic_shared_bytes;
  if (shape.dynamic_shared_bytes > limit) {
    fail(
        cudaErrorInvalidValue,
        fmt::format("this kernel may have {} bytes of dynamic shared memory in a block, and the "
                    "launch asks for {}",
                    limit, shape.dynamic_shared_bytes),
        "use less, or raise cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute");
  }
  if (!shape.cooperative) return;
  const std::uint64_t blocks = Dim3{shape.grid.x, shape.grid.y, shape.grid.z}.count();
  const unsigned room = machine().card.multiprocessors *
                        blocks_per_multiprocessor(kernel, threads, shape.dynamic_shared_bytes);
  if (blocks > room) {
    fail(cudaErrorCooperativeLaunchTooLarge,
         fmt::format("all the blocks of a cooperative launch must be resident at once. The device "
                     "holds {} of these, and the grid has {}",
                     room, blocks),
         "size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor");
  }
}

// What <<<...>>> gives. Its arguments may hold launches of their own, so there is a stack of these.
struct Configuration {
  LaunchShape shape;
  cudaStream_t stream;
  Origin origin;
};
struct Configurations {
  std::array<Configuration, 8> stack;
  std::size_t depth = 0;
  const Origin* popped = nullptr;  // for the launch that comes next
};
thread_local Configurations configurations;

cudaError_t launch(const char* name, const void* function, const LaunchShape& shape,
                   void** arguments, cudaStream_t stream) {
  const Origin* chevrons = std::exchange(configurations.popped, nullptr);
  return api_call(chevrons != nullptr ? launch_name : name, [&] {
    if (chevrons != nullptr) current_call.origin = *chevrons;
    submit(stream, std::make_shared<KernelCommand>(function, shape, arguments));
  });
}

}  // namespace

KernelCommand::KernelCommand(const Function& kernel, const LaunchShape& shape,
                             cudaError_t bad_shape)
    : Command(Operation::Kind::kernel, cudaGraphNodeTypeKernel),
      launch{&kernel,
             {shape.grid.x, shape.grid.y, shape.grid.z},
             {shape.block.x, shape.block.y, shape.block.z},
             static_cast<std::uint32_t>(shape.dynamic_shared_bytes),
             shape.cooperative,
             std::vector<std::byte>(kernel.parameter_bytes)} {
  check_limits(kernel, shape, bad_shape);
  name = kernel.name;
}

KernelCommand::KernelCommand(const Function& kernel, const LaunchShape& shape,
                             const std::byte* arguments)
    : KernelCommand(kernel, shape, cudaErrorInvalidConfiguration) {
  std::copy_n(arguments, launch.parameters.size(), launch.parameters.begin());
}

KernelCommand::KernelCommand(const void* host_function, const LaunchShape& shape, void** arguments)
    : KernelCommand(kernel_of(host_function), shape, bad_shape_on_host) {
  host_function_ = host_function;
  for (const auto& [offset, bytes] : launch.kernel->parameters) {
    require(arguments != nullptr && *arguments != nullptr, "a pointer to an argument is null");
    arguments_.push_back(std::memcpy(&launch.parameters[offset], *arguments++, bytes));
  }
}

std::unique_ptr<Activity> KernelCommand::start(Work& work) const {
  fix_limits_used_by(*launch.kernel);
  return start_kernel(machine(), launch, work);
}

cudaKernelNodeParams KernelCommand::node_parameters() const {
  return {const_cast<void*>(host_function_),
          {launch.grid.x, launch.grid.y, launch.grid.z},
          {launch.block.x, launch.block.y, launch.block.z},
          launch.dynamic_shared_bytes,
          const_cast<void**>(arguments_.data()),
          nullptr};
}

}  // namespace emulator::runtime

using namespace emulator;
using namespace emulator::runtime;

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
  // An exception may leave a configuration behind, so the stack wraps around.
  auto& [stack, depth, popped] = configurations;
  stack[depth++ % stack.size()] = {{grid, block, shared}, stream, Origin::here()};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, void* stream) {
  auto& [stack, depth, popped] = configurations;
  if (depth == 0) {
    return api_call(launch_name, [] {
      fail(cudaErrorMissingConfiguration, "the kernel was called without <<<...>>>");
    });
  }
  const Configuration& top = stack[--depth % stack.size()];
  *grid = top.shape.grid;
  *block = top.shape.block;
  *shared = top.shape.dynamic_shared_bytes;
  *static_cast<cudaStream_t*>(stream) = top.stream;
  popped = &top.origin;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared, cudaStream_t stream) {
  return launch(launch_name, kernel, {grid, block, shared}, arguments, stream);
}
}
// NOLINTEND(bugprone-reserved-identifier)

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared, cudaStream_t stream) {
  return launch(__func__, function, {grid, block, shared}, arguments, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, size_t shared, cudaStream_t stream) {
  return launch(__func__, function, {grid, block, shared, true}, arguments, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* given, const void* function,
                                void** arguments) {
  return api_call(__func__, [&] {
    const cudaLaunchConfig_t& config = input(given);
    LaunchShape shape{config.gridDim, config.blockDim, config.dynamicSmemBytes};
    for (const cudaLaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
      switch (attribute.id) {
        case cudaLaunchAttributeCooperative:
          shape.cooperative = attribute.val.cooperative != 0;
          break;
        case cudaLaunchAttributeClusterDimension:
          if (const auto [x, y, z] = attribute.val.clusterDim; x * y * z > 1) {
            unsupported("thread block clusters");
          }
          break;
        case cudaLaunchAttributeProgrammaticEvent:
        case cudaLaunchAttributeLaunchCompletionEvent:
        case cudaLaunchAttributeDeviceUpdatableKernelNode:
          unsupported(fmt::format("the launch attribute {}", static_cast<int>(attribute.id)));
        default:  // the rest are hints about speed
          break;
      }
    }
    submit(config.stream, std::make_shared<KernelCommand>(function, shape, arguments));
  });
}
