// What nvcc would provide without being asked. It is included ahead of every .cu file.
#pragma once

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include "emulator/atomics.hpp"
#include "emulator/launch.hpp"
#include "emulator/math.hpp"
#include "emulator/warp.hpp"

// Markers for rewrite.py. The toolkit's headers already make nothing of __host__ and __device__.
#undef __global__
#undef __shared__
#undef __launch_bounds__
#define __global__ __emulator_global__
#define __shared__ __emulator_shared__
#define __launch_bounds__(...) __emulator_bounds__(__VA_ARGS__)
