// To kernels these are constants, so this file must not see the toolkit's declarations of them.
#include <vector_types.h>

extern "C" {
uint3 threadIdx;
uint3 blockIdx;
dim3 blockDim;
dim3 gridDim;
int warpSize = 32;
}

namespace emulator {

uint3& thread_index = threadIdx;
uint3& block_index = blockIdx;
dim3& block_size = blockDim;
dim3& grid_size = gridDim;

}  // namespace emulator
