#include "runtime/array.hpp"

#include <bit>
#include <utility>

#include "runtime/device.hpp"
#include "runtime/handles.hpp"
#include "runtime/memory.hpp"
#include "runtime/stream.hpp"
#include "support/text.hpp"

namespace emulator::runtime {
namespace {

void check_format(const cudaChannelFormatDesc& format) {
  const auto [x, y, z, w, kind] = format;
  if (kind > cudaChannelFormatKindNone) unsupported("a packed, normalized or compressed format");
  const bool size_is_valid = x == 32 || x == 16 || (x == 8 && kind != cudaChannelFormatKindFloat);
  const bool channels_match = (y == x || y + z == 0) && (z == x || z == 0) && w == z;
  if (kind == cudaChannelFormatKindNone || !size_is_valid || !channels_match) {
    fail(cudaErrorInvalidChannelDescriptor,
         "an element has 1, 2 or 4 channels, all of 8, 16 or 32 bits");
  }
}

std::array<int, 3> largest_extent(cudaExtent extent, unsigned flags) {
  const cudaDeviceProp& is = properties();
  const bool layered = (flags & cudaArrayLayered) != 0;
  if ((flags & cudaArrayCubemap) != 0) {
    require(extent.width == extent.height && extent.depth != 0 && extent.depth % 6 == 0,
            "a cubemap has square faces, six to a layer");
    return {is.maxTextureCubemap, is.maxTextureCubemap,
            layered ? is.maxTextureCubemapLayered[1] : 6};
  }
  if (layered) {
    require(extent.depth != 0, "a layered array needs at least one layer");
    return std::to_array(is.maxTexture2DLayered);
  }
  require(extent.height != 0 || extent.depth == 0, "an array with a depth needs a height");
  if (extent.depth != 0) return std::to_array(is.maxTexture3D);
  return {is.maxTexture2D[0], is.maxTexture2D[1], 0};
}

cudaArray_t make_array(const cudaChannelFormatDesc* format, cudaExtent extent, unsigned flags) {
  forbid_during_capture();
  check_format(input(format));
  if ((flags & (cudaArraySparse | cudaArrayDeferredMapping)) != 0) unsupported("a sparse array");
  require(extent.width != 0, "the width is 0");
  const auto [width, height, depth] = largest_extent(extent, flags);
  if (std::cmp_greater(extent.width, width) || std::cmp_greater(extent.height, height) ||
      std::cmp_greater(extent.depth, depth)) {
    fail(cudaErrorInvalidValue,
         fmt::format("such an array has at most {} by {} by {} elements", width, height, depth));
  }
  cudaArray array{*format, extent, flags};
  array.memory = allocate_or_fail(MemoryKind::device, array.offset_of(0, 0, array.slices()))
                     .shared_from_this();
  return &(handles().make<cudaArray>() = array);
}

void free_array(cudaArray& array) {
  machine().memory.release(*array.memory, call_origin());
  handles().destroy(&array);
}

}  // namespace

cudaArray& array_of(cudaArray_const_t handle) { return object_of(handle, "array"); }

cudaMipmappedArray& mipmapped_array_of(cudaMipmappedArray_const_t handle) {
  return object_of(handle, "mipmapped array");
}

}  // namespace emulator::runtime

using namespace emulator::runtime;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return api_call(__func__, [&] { output(array) = make_array(format, {width, height, 0}, flags); });
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return api_call(__func__, [&] { output(array) = make_array(format, extent, flags); });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* result,
                                     const cudaChannelFormatDesc* format, cudaExtent extent,
                                     unsigned levels, unsigned flags) {
  return api_call(__func__, [&] {
    const bool has_layers = (flags & (cudaArrayLayered | cudaArrayCubemap)) != 0;
    const size_t longest = std::max({extent.width, extent.height, has_layers ? 1 : extent.depth});
    const auto halve = [](size_t& size) { size = size > 1 ? size / 2 : size; };
    cudaMipmappedArray made;
    do {
      made.levels.push_back(make_array(format, extent, flags));
      halve(extent.width);
      halve(extent.height);
      if (!has_layers) halve(extent.depth);
    } while (made.levels.size() < std::min<size_t>(levels, std::bit_width(longest)));
    output(result) = &(handles().make<cudaMipmappedArray>() = made);
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* result, cudaMipmappedArray_const_t array,
                                       unsigned level) {
  return api_call(__func__, [&] {
    require(level < mipmapped_array_of(array).levels.size(), "the array has no such level");
    output(result) = array->levels[level];
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api_call(__func__, [&] {
    if (array == nullptr) return;
    wait_for_device();
    free_array(array_of(array));
  });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t array) {
  return api_call(__func__, [&] {
    if (array == nullptr) return;
    wait_for_device();
    for (cudaArray_t level : mipmapped_array_of(array).levels) free_array(array_of(level));
    handles().destroy(array);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return api_call(__func__, [&] { output(format) = array_of(array).format; });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t handle) {
  return api_call(__func__, [&] {
    const cudaArray& array = array_of(handle);
    if (format != nullptr) *format = array.format;
    if (extent != nullptr) *extent = array.extent;
    if (flags != nullptr) *flags = array.flags;
  });
}
