// The calls that nvcc's generated code makes when a program starts. The toolkit's
// crt/host_runtime.h declares them, apart from the first, which nvcc-emu puts in.
#include <dlfcn.h>

#include <deque>
#include <ranges>
#include <unordered_map>

#include "runtime/kernel.hpp"
#include "support/text.hpp"

namespace emulator::runtime {
namespace {

// One source file's device code.
struct DeviceCode {
  std::string ptx;
  Module* module = nullptr;
};

struct Symbol {
  DeviceCode* source;
  const char* name;
};

// All this comes before main(), and so before the machine is made.
struct Registry {
  std::mutex lock;
  std::deque<DeviceCode> sources;
  std::unordered_map<const void*, Symbol> kernels;
  std::unordered_map<const void*, Symbol> variables;
  std::vector<std::pair<void**, Symbol>> unbound_managed_variables;
} registry;

Symbol symbol_in(void** source, const char* name) {
  return {reinterpret_cast<DeviceCode*>(source), name};
}

std::optional<Symbol> look_up(const std::unordered_map<const void*, Symbol>& table,
                              const void* key) {
  const std::lock_guard lock(registry.lock);
  const auto found = table.find(key);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

// It may need any of the others, so all are loaded.
Module& module_of(const Symbol& symbol) {
  const std::lock_guard lock(registry.lock);
  Program& program = machine().program;
  for (DeviceCode& source : registry.sources | std::views::drop(program.modules.size())) {
    source.module = &program.load(std::move(source.ptx));
  }
  return *symbol.source->module;
}

[[noreturn]] void refuse_program(const char* what) {
  machine().stop({.problem = Problem::unsupported,
                  .message = fmt::format("{} is not supported by the emulator", what),
                  .fix = "give the build the emulator's folder, lib/cuda-emulator, as its toolkit. "
                         "In CMake that is "
                         "CUDAToolkit_ROOT, and CUDA_TOOLKIT_ROOT_DIR for find_package(CUDA)"},
                 unsupported_status);
}

Allocation& memory_of(const Symbol& symbol) {
  Allocation* memory = module_of(symbol).variable(symbol.name);
  if (memory == nullptr) {
    fail(cudaErrorInvalidSymbol,
         fmt::format("no device code defines the variable {}", symbol.name));
  }
  return *memory;
}

}  // namespace

void bind_managed_variables() {
  std::unique_lock lock(registry.lock);
  const auto unbound = std::exchange(registry.unbound_managed_variables, {});
  lock.unlock();
  for (const auto& [pointer, symbol] : unbound) *pointer = pointer_to(memory_of(symbol).address);
}

const Function& kernel_of(const void* host_function) {
  const std::optional<Symbol> found = look_up(registry.kernels, host_function);
  const Function* kernel = found ? module_of(*found).function(found->name) : nullptr;
  if (kernel == nullptr) {
    fail(cudaErrorInvalidDeviceFunction, "the function is not a __global__ function");
  }
  return *kernel;
}

Allocation& variable_of(const void* symbol) {
  if (const std::optional<Symbol> found = look_up(registry.variables, symbol))
    return memory_of(*found);
  Allocation* managed = machine().memory.find(address_of(symbol));  // the host has its true address
  if (managed == nullptr || !managed->is_variable || managed->kind != MemoryKind::managed) {
    throw ApiError{.code = cudaErrorInvalidSymbol,
                   .reason = "the symbol is not a __device__ or __constant__ variable",
                   .fix = "pass the variable itself, with no & and no quotes",
                   .is_misuse = true};
  }
  return *managed;
}

}  // namespace emulator::runtime

using namespace emulator;
using namespace emulator::runtime;

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

void** __cudaRegisterFatBinary(void* /*binary*/) {
  refuse_program("an object file that was compiled by nvcc, and not by nvcc-emu,");
}

void** __cudaEmulatorRegisterPtx(const char* text, const void* static_runtime) {
  const void* first = dlsym(dlopen(nullptr, RTLD_LAZY), "__cudaRegisterFatBinary");
  if (static_runtime != nullptr ||
      (first != nullptr && first != reinterpret_cast<void*>(__cudaRegisterFatBinary))) {
    refuse_program("a program that is also linked with the toolkit's own libcudart");
  }
  const std::lock_guard lock(registry.lock);
  // A copy, since the text may be in a shared library that is later unloaded.
  return reinterpret_cast<void**>(&registry.sources.emplace_back(text));
}

void __cudaRegisterFatBinaryEnd(void** /*module*/) {}
void __cudaUnregisterFatBinary(void** /*module*/) {}

void __cudaRegisterFunction(void** module, const char* host_function, char* /*device_function*/,
                            const char* name, int, uint3*, uint3*, dim3*, dim3*, int*) {
  const std::lock_guard lock(registry.lock);
  registry.kernels.insert_or_assign(host_function, symbol_in(module, name));
}

void __cudaRegisterVar(void** module, char* host_variable, char* /*device_address*/,
                       const char* name, int, size_t, int, int) {
  const std::lock_guard lock(registry.lock);
  registry.variables.insert_or_assign(host_variable, symbol_in(module, name));
}

void __cudaRegisterManagedVar(void** module, void** host_pointer, char* /*device_address*/,
                              const char* name, int, size_t, int, int) {
  const std::lock_guard lock(registry.lock);
  registry.unbound_managed_variables.emplace_back(host_pointer, symbol_in(module, name));
}

// Comes before a file's first use of a __managed__ variable, which may be another file's.
char __cudaInitModule(void** /*module*/) {
  if (this_host_function == nullptr)
    api_call_despite_fault(__func__, [] { bind_managed_variables(); });
  return 1;
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* host_function) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(host_function));
  return cudaSuccess;
}
}
// NOLINTEND(bugprone-reserved-identifier)

cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* host_function) {
  return api_call(__func__, [&] {
    kernel_of(host_function);
    __cudaGetKernel(&output(kernel), host_function);
  });
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  return api_call(__func__, [&] { output(address) = pointer_to(variable_of(symbol).address); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return api_call(__func__, [&] { output(bytes) = variable_of(symbol).size; });
}
