#include "runtime/stream.hpp"

#include <algorithm>

#include "runtime/handles.hpp"
#include "support/text.hpp"

namespace emulator::runtime {
namespace {

constexpr int least_priority = 0;
constexpr int greatest_priority = -5;

struct Streams {
  Stream legacy;
  // The last work of each blocking stream, where that is later than the legacy stream's.
  std::map<unsigned long long, WorkPointer> later_blocking_work;
  unsigned long long made = 1;
  unsigned created = 0;  // by the program itself
};

Stream& make_stream(unsigned flags, int priority) {
  Stream& stream = handles().make<Stream>();
  stream.id = ++state<Streams>().made;
  stream.flags = flags;
  stream.priority = std::clamp(priority, greatest_priority, least_priority);
  return stream;
}

Stream& per_thread_stream() {
  thread_local Stream* stream = nullptr;
  if (!handles().is_live(stream)) {
    stream = &make_stream(cudaStreamDefault, least_priority);
    stream->name = "a thread's default stream";
  }
  return *stream;
}

bool is_blocking(const Stream& stream) { return (stream.flags & cudaStreamNonBlocking) == 0; }

cudaError_t create_stream(const char* name, cudaStream_t* result, unsigned flags, int priority) {
  return api_call(name, [&] {
    require((flags & ~cudaStreamNonBlocking) == 0, "the flags are not valid for a stream");
    cudaStream_t& handle = output(result);
    handle = &make_stream(flags, priority);
    handle->name = fmt::format("stream {}", ++state<Streams>().created);
  });
}

}  // namespace

Stream& stream_of(cudaStream_t handle) {
  if (handle == nullptr) {
    handle = default_stream_is_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
  }
  if (handle == cudaStreamLegacy) return state<Streams>().legacy;
  return handle == cudaStreamPerThread ? per_thread_stream() : object_of(handle, "stream");
}

void reset_default_streams() {
  state<Streams>().legacy = {};
  state<Streams>().later_blocking_work.clear();
}

WorkList work_before_next(Stream& stream) {
  if (stream.capture) {
    fail_capture(*stream.capture, cudaErrorStreamCaptureUnsupported,
                 "the stream is being captured into a graph, and this call cannot be captured");
  }
  const auto& [legacy_stream, later_blocking_work, made, created] = state<Streams>();
  WorkList before;
  if (stream.last != nullptr) before.push_back(stream.last);
  if (&stream == &legacy_stream) {
    forbid_while_blocking_stream_is_captured();
    for (const auto& [id, work] : later_blocking_work) before.push_back(work);
  } else if (is_blocking(stream) && legacy_stream.last != nullptr &&
             !later_blocking_work.contains(stream.id)) {
    before.push_back(legacy_stream.last);
  }
  return before;
}

void set_last_work(Stream& stream, const WorkPointer& work) {
  auto& [legacy_stream, later_blocking_work, made, created] = state<Streams>();
  stream.last = work;
  if (&stream == &legacy_stream) {
    later_blocking_work.clear();
  } else if (is_blocking(stream)) {
    later_blocking_work[stream.id] = work;
  }
}

WorkPointer submit(cudaStream_t handle, CommandPointer command) {
  Stream& stream = stream_of(handle);
  if (stream.capture) {
    capture_command(stream, std::move(command));
    return nullptr;
  }
  machine().clock.make_call(command->kind == Operation::Kind::kernel);
  WorkPointer work = scheduler().enqueue(std::move(command), stream.name, work_before_next(stream));
  set_last_work(stream, work);
  scheduler().run_what_can_run();
  return work;
}

}  // namespace emulator::runtime

using namespace emulator;
using namespace emulator::runtime;

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return create_stream(__func__, stream, cudaStreamDefault, least_priority);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_stream(__func__, stream, flags, least_priority);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return create_stream(__func__, stream, flags, priority);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api_call(__func__, [&] {
    const WorkPointer& last = object_of(stream, "stream").last;
    if (last && scheduler().is_known_complete(*last))
      state<Streams>().later_blocking_work.erase(stream->id);
    handles().destroy(stream);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api_call(__func__, [&] { wait_for(work_before_next(stream_of(stream))); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  bool ready = true;
  const cudaError_t error =
      api_call(__func__, [&] { ready = query(work_before_next(stream_of(stream))); });
  return ready ? error : cudaErrorNotReady;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return api_call(__func__, [&] {
    if (least != nullptr) *least = least_priority;
    if (greatest != nullptr) *greatest = greatest_priority;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api_call(__func__, [&] { output(priority) = stream_of(stream).priority; });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api_call(__func__, [&] { output(flags) = stream_of(stream).flags; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return api_call(__func__, [&] { output(id) = stream_of(stream).id; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return api_call(__func__, [&] {
    stream_of(stream);
    output(device) = 0;
  });
}

// A stream's attributes are hints about speed, so they are only kept.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   const cudaStreamAttrValue* value) {
  return api_call(__func__, [&] { stream_of(stream).attributes[id] = input(value); });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   cudaStreamAttrValue* value) {
  return api_call(__func__, [&] {
    output(value) = stream_of(stream).attributes[id];
    if (id == cudaLaunchAttributePriority) value->priority = stream_of(stream).priority;
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return api_call(__func__, [&] { stream_of(to).attributes = stream_of(from).attributes; });
}
