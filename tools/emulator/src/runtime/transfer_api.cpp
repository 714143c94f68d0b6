// The calls that copy and set memory, and how long each one holds the host up. The rules are those
// of "API synchronization behavior" in the runtime's manual.
#include "runtime/device.hpp"
#include "runtime/stream.hpp"
#include "runtime/transfer.hpp"

namespace emulator::runtime {
namespace {

// The program may change pageable memory as soon as the call returns.
void stage(CopyCommand& copy) {
  for (std::size_t z = 0; z < copy.extent.depth; ++z) {
    for (std::size_t y = 0; y < copy.extent.height; ++y) {
      const auto* row = static_cast<const std::byte*>(pointer_to(copy.from.row(y, z)));
      copy.staged.insert(copy.staged.end(), row, row + copy.extent.width);
    }
  }
}

}  // namespace

void copy_async(const CopyPointer& copy, cudaStream_t stream) {
  if (is_empty(copy->extent)) return;
  const WorkPointer work = submit(stream, copy);
  if (work == nullptr) return;
  if (copy->to.allocation == nullptr || (copy->to.is_host_only() && copy->from.is_host_only())) {
    wait_for({work});
  } else if (copy->from.allocation == nullptr && !work->finished) {
    stage(*copy);
  }
}

void copy_now(const CopyPointer& copy) {
  if (is_empty(copy->extent)) return;
  const WorkList before = work_before_next(stream_of(nullptr));
  const bool within_device = copy->direction == cudaMemcpyDeviceToDevice
                                 ? !copy->to.is_host_only() && !copy->from.is_host_only()
                                 : copy->to.is_device_only() && copy->from.is_device_only();
  // From pageable memory, the call returns once the bytes are staged, and before they arrive.
  const bool is_staged = copy->from.allocation == nullptr && copy->to.is_device_only();
  if (is_staged) {
    wait_for(before);
    copy->name += " (which may return before bytes from pageable memory arrive)";
    const WorkPointer work = submit(nullptr, copy);
    scheduler().run_until_complete({work});
    scheduler().note_nearly_done(work);
  } else if (within_device) {
    submit(nullptr, copy);
  } else {
    wait_for({submit(nullptr, copy)});
  }
}

namespace {

void set_now(const std::shared_ptr<SetCommand>& set) {
  work_before_next(stream_of(nullptr));  // it cannot be captured
  const WorkPointer work = submit(nullptr, set);
  if (set->to.allocation != nullptr && set->to.allocation->host_can_reach()) wait_for({work});
}

CopyPointer to_array(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                     size_t width, size_t height, cudaMemcpyKind direction) {
  const cudaExtent extent{width, height, 1};
  return std::make_shared<CopyCommand>(array_box(to, {x, y, 0}, extent), linear_box(from, pitch),
                                       extent, direction);
}

CopyPointer from_array(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                       size_t width, size_t height, cudaMemcpyKind direction) {
  const cudaExtent extent{width, height, 1};
  return std::make_shared<CopyCommand>(linear_box(to, pitch), array_box(from, {x, y, 0}, extent),
                                       extent, direction);
}

// The deprecated calls take an array as one run of bytes, which is what it is here.
Box run_in_array(cudaArray_const_t array, size_t x, size_t y) {
  return array_box(array, {x, y, 0}, {0, 1, 1});
}

CopyPointer copy_run(const Box& to, const Box& from, size_t bytes, cudaMemcpyKind direction) {
  return std::make_shared<CopyCommand>(to, from, cudaExtent{bytes, 1, 1}, direction);
}

CopyPointer peer_copy(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  check_device(to_device);
  check_device(from_device);
  return make_copy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

CopyPointer peer_copy(const cudaMemcpy3DPeerParms& p) {
  check_device(p.dstDevice);
  check_device(p.srcDevice);
  return make_copy({p.srcArray, p.srcPos, p.srcPtr, p.dstArray, p.dstPos, p.dstPtr, p.extent,
                    cudaMemcpyDeviceToDevice});
}

}  // namespace
}  // namespace emulator::runtime

using namespace emulator::runtime;

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind direction) {
  return api_call(__func__, [&] { copy_now(make_copy(to, from, bytes, direction)); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind direction,
                            cudaStream_t stream) {
  return api_call(__func__, [&] { copy_async(make_copy(to, from, bytes, direction), stream); });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind direction) {
  return api_call(__func__, [&] {
    copy_now(make_copy(to, to_pitch, from, from_pitch, width, height, direction));
  });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind direction,
                              cudaStream_t stream) {
  return api_call(__func__, [&] {
    copy_async(make_copy(to, to_pitch, from, from_pitch, width, height, direction), stream);
  });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
  return api_call(__func__, [&] { copy_now(make_copy(input(parameters))); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return api_call(__func__, [&] { copy_async(make_copy(input(parameters)), stream); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind direction) {
  return api_call(__func__,
                  [&] { copy_now(make_copy_to_symbol(symbol, from, bytes, offset, direction)); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind direction, cudaStream_t stream) {
  return api_call(__func__, [&] {
    copy_async(make_copy_to_symbol(symbol, from, bytes, offset, direction), stream);
  });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind direction) {
  return api_call(__func__,
                  [&] { copy_now(make_copy_from_symbol(to, symbol, bytes, offset, direction)); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind direction, cudaStream_t stream) {
  return api_call(__func__, [&] {
    copy_async(make_copy_from_symbol(to, symbol, bytes, offset, direction), stream);
  });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return api_call(__func__, [&] { copy_now(peer_copy(to, to_device, from, from_device, bytes)); });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return api_call(__func__,
                  [&] { copy_async(peer_copy(to, to_device, from, from_device, bytes), stream); });
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* parameters) {
  return api_call(__func__, [&] { copy_now(peer_copy(input(parameters))); });
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* parameters, cudaStream_t stream) {
  return api_call(__func__, [&] { copy_async(peer_copy(input(parameters)), stream); });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind direction) {
  return api_call(__func__,
                  [&] { copy_now(to_array(to, x, y, from, pitch, width, height, direction)); });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height,
                                     cudaMemcpyKind direction, cudaStream_t stream) {
  return api_call(__func__, [&] {
    copy_async(to_array(to, x, y, from, pitch, width, height, direction), stream);
  });
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind direction) {
  return api_call(__func__,
                  [&] { copy_now(from_array(to, pitch, from, x, y, width, height, direction)); });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height,
                                       cudaMemcpyKind direction, cudaStream_t stream) {
  return api_call(__func__, [&] {
    copy_async(from_array(to, pitch, from, x, y, width, height, direction), stream);
  });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, cudaMemcpyKind direction) {
  return api_call(__func__, [&] {
    const cudaExtent extent{width, height, 1};
    copy_now(std::make_shared<CopyCommand>(array_box(to, {to_x, to_y, 0}, extent),
                                           array_box(from, {from_x, from_y, 0}, extent), extent,
                                           direction));
  });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind direction) {
  return api_call(__func__, [&] {
    copy_now(copy_run(run_in_array(to, x, y), linear_box(from), bytes, direction));
  });
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                   size_t bytes, cudaMemcpyKind direction, cudaStream_t stream) {
  return api_call(__func__, [&] {
    copy_async(copy_run(run_in_array(to, x, y), linear_box(from), bytes, direction), stream);
  });
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind direction) {
  return api_call(__func__, [&] {
    copy_now(copy_run(linear_box(to), run_in_array(from, x, y), bytes, direction));
  });
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t bytes, cudaMemcpyKind direction, cudaStream_t stream) {
  return api_call(__func__, [&] {
    copy_async(copy_run(linear_box(to), run_in_array(from, x, y), bytes, direction), stream);
  });
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                   size_t from_x, size_t from_y, size_t bytes,
                                   cudaMemcpyKind direction) {
  return api_call(__func__, [&] {
    copy_now(copy_run(run_in_array(to, to_x, to_y), run_in_array(from, from_x, from_y), bytes,
                      direction));
  });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return api_call(__func__, [&] { set_now(make_set({to, bytes}, value, {bytes, 1, 1})); });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return api_call(__func__, [&] { submit(stream, make_set({to, bytes}, value, {bytes, 1, 1})); });
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return api_call(__func__, [&] { set_now(make_set({to, pitch}, value, {width, height, 1})); });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return api_call(__func__,
                  [&] { submit(stream, make_set({to, pitch}, value, {width, height, 1})); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return api_call(__func__, [&] { set_now(make_set(to, value, extent)); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return api_call(__func__, [&] { submit(stream, make_set(to, value, extent)); });
}
