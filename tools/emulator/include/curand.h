// Stands ahead of the toolkit's curand.h, and turns device generators into host generators, which
// give the same numbers and need no driver.
#pragma once

#include_next <curand.h>

#include "emulator/launch.hpp"

namespace emulator {

// Host generators refuse the dynamic ordering, which promises no particular order anyway.
inline curandStatus_t set_ordering(curandGenerator_t generator, curandOrdering_t order) {
  const bool dynamic = order == CURAND_ORDERING_PSEUDO_DYNAMIC;
  return curandSetGeneratorOrdering(generator, dynamic ? CURAND_ORDERING_PSEUDO_DEFAULT : order);
}

}  // namespace emulator

#define curandCreateGenerator curandCreateGeneratorHost
#define curandSetGeneratorOrdering ::emulator::set_ordering

#define EMULATOR_FILLS(...) (::emulator::LibraryCall{}, __VA_ARGS__)
#define curandGenerate(...) EMULATOR_FILLS(curandGenerate(__VA_ARGS__))
#define curandGenerateLongLong(...) EMULATOR_FILLS(curandGenerateLongLong(__VA_ARGS__))
#define curandGenerateUniform(...) EMULATOR_FILLS(curandGenerateUniform(__VA_ARGS__))
#define curandGenerateUniformDouble(...) EMULATOR_FILLS(curandGenerateUniformDouble(__VA_ARGS__))
#define curandGenerateNormal(...) EMULATOR_FILLS(curandGenerateNormal(__VA_ARGS__))
#define curandGenerateNormalDouble(...) EMULATOR_FILLS(curandGenerateNormalDouble(__VA_ARGS__))
#define curandGenerateLogNormal(...) EMULATOR_FILLS(curandGenerateLogNormal(__VA_ARGS__))
#define curandGenerateLogNormalDouble(...) \
  EMULATOR_FILLS(curandGenerateLogNormalDouble(__VA_ARGS__))
#define curandGeneratePoisson(...) EMULATOR_FILLS(curandGeneratePoisson(__VA_ARGS__))
