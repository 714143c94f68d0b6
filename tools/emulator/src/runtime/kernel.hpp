// Kernels and variables as the host names them, and launches.
#pragma once

#include "runtime/work.hpp"

namespace emulator::runtime {

// These fail the call if the program registered no such thing.
const Function& kernel_of(const void* host_function);
Allocation& variable_of(const void* symbol);
// Gives the host's code the addresses of the __managed__ variables.
void bind_managed_variables();

// What cudaFuncSetAttribute changes.
struct KernelSettings {
  std::uint64_t max_dynamic_shared_bytes;
  int shared_memory_carveout = cudaSharedmemCarveoutDefault;
};
KernelSettings& settings_of(const Function& kernel);
void reset_kernel_settings();

// Fails the call unless the card has code for it.
void check_card_runs(const Function& kernel);
cudaFuncAttributes attributes_of(const Function& kernel);
int blocks_per_multiprocessor(const Function& kernel, int threads,
                              std::size_t dynamic_shared_bytes);

struct LaunchShape {
  dim3 grid;
  dim3 block;
  std::size_t dynamic_shared_bytes = 0;
  bool cooperative = false;
};

struct KernelCommand : Command {
  // These fail the call if the launch breaks a limit. A kernel's launch has its arguments laid out.
  KernelCommand(const Function& kernel, const LaunchShape& shape, const std::byte* arguments);
  KernelCommand(const void* host_function, const LaunchShape& shape, void** arguments);
  std::unique_ptr<Activity> start(Work& work) const override;
  [[nodiscard]] cudaKernelNodeParams node_parameters() const;

  Launch launch;

 private:
  KernelCommand(const Function& kernel, const LaunchShape& shape, cudaError_t bad_shape);

  const void* host_function_ = nullptr;
  std::vector<void*> arguments_;  // point into launch.parameters
};

}  // namespace emulator::runtime
