// A kernel's attributes, and its occupancy.
#include "runtime/kernel.hpp"

#include <algorithm>
#include <unordered_map>

#include "runtime/device.hpp"
#include "support/text.hpp"

namespace emulator::runtime {
namespace {

struct AllKernelSettings : std::unordered_map<const Function*, KernelSettings> {};

std::uint64_t left_after_static_shared(const Function& kernel, std::uint64_t bytes) {
  return bytes - std::min(bytes, kernel.static_shared_bytes());
}

int max_threads_of(const Function& kernel) {
  const unsigned bound = kernel.syntax.max_threads;
  const unsigned most = max_threads_with(kernel.reach().registers);
  return static_cast<int>(bound == 0 ? most : std::min(bound, most));
}

}  // namespace

KernelSettings& settings_of(const Function& kernel) {
  const KernelSettings initial{left_after_static_shared(kernel, default_shared_bytes_per_block)};
  return state<AllKernelSettings>().try_emplace(&kernel, initial).first->second;
}

void reset_kernel_settings() { state<AllKernelSettings>().clear(); }

void check_card_runs(const Function& kernel) {
  const Card& card = machine().card;
  const ptx::Target& target = kernel.module->target;
  if (std::ranges::count(target.runs_on, card.architecture) != 0) return;
  fail(cudaErrorNoKernelImageForDevice,
       fmt::format("`{}` was compiled for sm_{}, with no code that the emulated {} (sm_{}) can run",
                   kernel.name, target.architecture, card.name, card.architecture),
       fmt::format("compile with -arch=sm_{}, or choose another card with LAB_CARD",
                   card.architecture));
}

cudaFuncAttributes attributes_of(const Function& kernel) {
  check_card_runs(kernel);
  cudaFuncAttributes attributes{};
  attributes.sharedSizeBytes = kernel.static_shared_bytes();
  attributes.localSizeBytes = kernel.syntax.resources.stack_bytes;
  attributes.maxThreadsPerBlock = max_threads_of(kernel);
  attributes.numRegs = static_cast<int>(kernel.reach().registers);
  attributes.ptxVersion = static_cast<int>(kernel.module->target.architecture);
  attributes.binaryVersion = static_cast<int>(machine().card.architecture);
  attributes.maxDynamicSharedSizeBytes = settings_of(kernel).max_dynamic_shared_bytes;
  attributes.preferredShmemCarveout = settings_of(kernel).shared_memory_carveout;
  return attributes;
}

int blocks_per_multiprocessor(const Function& kernel, int threads,
                              std::size_t dynamic_shared_bytes) {
  require(threads > 0, "the block size must be at least 1");
  if (threads > max_threads_of(kernel)) return 0;
  if (dynamic_shared_bytes > settings_of(kernel).max_dynamic_shared_bytes) return 0;
  return static_cast<int>(
      machine().card.occupancy(kernel.block_needs(threads, dynamic_shared_bytes)).blocks);
}

}  // namespace emulator::runtime

using namespace emulator;
using namespace emulator::runtime;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return api_call(__func__, [&] { output(attributes) = attributes_of(kernel_of(function)); });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return api_call(__func__, [&] {
    const Function& kernel = kernel_of(function);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      const auto limit = left_after_static_shared(kernel, properties().sharedMemPerBlockOptin);
      if (static_cast<std::uint64_t>(value) > limit) {
        fail(cudaErrorInvalidValue, fmt::format("this kernel can have at most {} bytes of dynamic "
                                                "shared memory on this device, and not {}",
                                                limit, value));
      }
      settings_of(kernel).max_dynamic_shared_bytes = value;
    } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= -1 && value <= 100, "the carveout is a percentage, or -1");
      settings_of(kernel).shared_memory_carveout = value;
    } else {
      unsupported("an attribute of thread block clusters");
    }
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache preference) {
  return api_call(__func__, [&] {
    kernel_of(function);
    checked(preference);
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig /*bank_size*/) {
  return api_call(__func__, [&] { kernel_of(function); });
}

cudaError_t cudaFuncGetName(const char** name, const void* function) {
  return api_call(__func__, [&] {
    static std::unordered_map<const void*, std::string> names;
    output(name) =
        names.try_emplace(function, kernel_of(function).syntax.name).first->second.c_str();
  });
}

cudaError_t cudaFuncGetParamInfo(const void* function, size_t index, size_t* offset, size_t* size) {
  return api_call(__func__, [&] {
    const auto& parameters = kernel_of(function).parameters;
    require(index < parameters.size(), "the kernel has no parameter with that index");
    output(offset) = parameters[index].offset;
    if (size != nullptr) *size = parameters[index].bytes;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, size_t shared) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared,
                                                                0);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int threads, size_t shared,
                                                                   unsigned /*flags*/) {
  return api_call(__func__, [&] {
    output(blocks) = blocks_per_multiprocessor(kernel_of(function), threads, shared);
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* function,
                                                      int blocks, int threads) {
  return api_call(__func__, [&] {
    const Function& kernel = kernel_of(function);
    require(blocks > 0 && blocks <= blocks_per_multiprocessor(kernel, threads, 0),
            "a multiprocessor cannot hold that many blocks of this kernel");
    const Card& card = machine().card;
    const unsigned unit = card.shared_allocation_unit();
    const unsigned share =
        card.shared_bytes_per_multiprocessor / blocks / unit * unit - card.reserved_shared_bytes();
    output(bytes) = std::min(left_after_static_shared(kernel, share),
                             settings_of(kernel).max_dynamic_shared_bytes);
  });
}
