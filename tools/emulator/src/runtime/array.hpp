// CUDA arrays. A GPU keeps them in an order of its own; here they are plain rows, with no padding.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "engine/memory.hpp"

struct cudaArray {
  cudaChannelFormatDesc format;
  // In elements, as it was asked for: the height of a 1-D array is 0, and so is the depth of a 2-D
  // one. With cudaArrayLayered or cudaArrayCubemap, the depth counts layers or faces.
  cudaExtent extent;
  unsigned flags;
  emulator::AllocationPointer memory;  // element (x, y, z) is at offset_of(x, y, z)

  [[nodiscard]] std::size_t element_bytes() const {
    return (format.x + format.y + format.z + format.w) / 8;
  }
  [[nodiscard]] std::size_t row_bytes() const { return extent.width * element_bytes(); }
  [[nodiscard]] std::size_t rows() const { return std::max<std::size_t>(extent.height, 1); }
  [[nodiscard]] std::size_t slices() const { return std::max<std::size_t>(extent.depth, 1); }
  [[nodiscard]] std::size_t offset_of(std::size_t x, std::size_t y, std::size_t z) const {
    return (z * rows() + y) * row_bytes() + x * element_bytes();
  }
};

struct cudaMipmappedArray {
  std::vector<cudaArray*> levels;
};

namespace emulator::runtime {

// These fail the call unless the handle is one that was made and has not been freed.
cudaArray& array_of(cudaArray_const_t handle);
cudaMipmappedArray& mipmapped_array_of(cudaMipmappedArray_const_t handle);

}  // namespace emulator::runtime
