// cuRAND's host API. Its kernels have no PTX that can be run here, but the library's host
// generators need no GPU, and give the same bits, from which normals are made with other rounding.
// Those are then written to device memory, in the stream.
#include <curand.h>

#include "runtime/memory.hpp"
#include "runtime/stream.hpp"
#include "runtime/toolkit_library.hpp"
#include "runtime/transfer.hpp"

namespace emulator::curand {
namespace {

using namespace runtime;

struct DeviceGenerators : std::map<curandGenerator_t, cudaStream_t> {};

bool is_device_generator(curandGenerator_t generator) {
  const std::lock_guard lock(machine().lock);
  return state<DeviceGenerators>().contains(generator);
}

template <class... Arguments>
curandStatus_t call_library(const char* name, Arguments... arguments) {
  using Signature = curandStatus_t (*)(Arguments...);
  return reinterpret_cast<Signature>(toolkit_function(EMULATOR_CURAND, name))(arguments...);
}

template <class Number, class... Settings>
curandStatus_t generate(const char* name, curandGenerator_t generator, Number* to, size_t count,
                        Settings... settings) {
  if (!is_device_generator(generator) || count == 0) {
    return call_library(name, generator, to, count, settings...);
  }
  curandStatus_t status = CURAND_STATUS_SUCCESS;
  const cudaError_t error = api_call(name, [&] {
    const size_t bytes = saturating_product(count, sizeof(Number));
    const auto set = make_set({to}, 0, {bytes, 1, 1});
    set->kind = Operation::Kind::library;
    set->pattern.resize(bytes);
    status = call_library(name, generator, set->pattern.data(), count, settings...);
    if (status == CURAND_STATUS_SUCCESS) submit(state<DeviceGenerators>()[generator], set);
  });
  return error == cudaSuccess ? status : CURAND_STATUS_LAUNCH_FAILURE;
}

}  // namespace
}  // namespace emulator::curand

using namespace emulator::curand;

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  const curandStatus_t status = curandCreateGeneratorHost(generator, type);
  const std::lock_guard lock(machine().lock);
  if (status == CURAND_STATUS_SUCCESS) state<DeviceGenerators>()[*generator] = nullptr;
  return status;
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  const std::lock_guard lock(machine().lock);
  state<DeviceGenerators>().erase(generator);
  return call_library(__func__, generator);
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  if (!is_device_generator(generator)) return call_library(__func__, generator, stream);
  const std::lock_guard lock(machine().lock);
  state<DeviceGenerators>()[generator] = stream;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
  // Host generators refuse the dynamic ordering, which promises no particular order anyway.
  if (order == CURAND_ORDERING_PSEUDO_DYNAMIC && is_device_generator(generator)) {
    order = CURAND_ORDERING_PSEUDO_DEFAULT;
  }
  return call_library(__func__, generator, order);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return call_library(__func__, generator, type);
}

curandStatus_t curandGetVersion(int* version) { return call_library(__func__, version); }

curandStatus_t curandGetProperty(libraryPropertyType type, int* value) {
  return call_library(__func__, type, value);
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
  return call_library(__func__, generator, seed);
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return call_library(__func__, generator, offset);
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned dimensions) {
  return call_library(__func__, generator, dimensions);
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return call_library(__func__, generator);
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t** vectors,
                                           curandDirectionVectorSet_t set) {
  return call_library(__func__, vectors, set);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t** vectors,
                                           curandDirectionVectorSet_t set) {
  return call_library(__func__, vectors, set);
}

curandStatus_t curandGetScrambleConstants32(unsigned** constants) {
  return call_library(__func__, constants);
}

curandStatus_t curandGetScrambleConstants64(unsigned long long** constants) {
  return call_library(__func__, constants);
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* to, size_t count) {
  return generate(__func__, generator, to, count);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long* to,
                                      size_t count) {
  return generate(__func__, generator, to, count);
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* to, size_t count) {
  return generate(__func__, generator, to, count);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* to, size_t count) {
  return generate(__func__, generator, to, count);
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* to, size_t count,
                                    float mean, float deviation) {
  return generate(__func__, generator, to, count, mean, deviation);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* to, size_t count,
                                          double mean, double deviation) {
  return generate(__func__, generator, to, count, mean, deviation);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* to, size_t count,
                                       float mean, float deviation) {
  return generate(__func__, generator, to, count, mean, deviation);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* to, size_t count,
                                             double mean, double deviation) {
  return generate(__func__, generator, to, count, mean, deviation);
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned* to, size_t count,
                                     double lambda) {
  return generate(__func__, generator, to, count, lambda);
}
