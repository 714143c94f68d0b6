#include "runtime/handles.hpp"
#include "runtime/stream.hpp"

namespace emulator::runtime {
namespace {

struct Timestamp : BriefCommand {
  void run(Work& work) const override { work.duration = machine().clock.timestamp_seconds; }
};

CommandPointer command_to_record(const Event& event) {
  if ((event.flags & cudaEventDisableTiming) != 0) return std::make_shared<Command>();
  machine().observers.on_timestamp();
  return std::make_shared<Timestamp>();
}

cudaError_t create_event(const char* name, cudaEvent_t* result, unsigned flags) {
  return api_call(name, [&] {
    const unsigned valid = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
    require((flags & ~valid) == 0, "the flags are not valid for an event");
    require((flags & cudaEventInterprocess) == 0 || (flags & cudaEventDisableTiming) != 0,
            "cudaEventInterprocess needs cudaEventDisableTiming");
    cudaEvent_t& handle = output(result);
    handle = &handles().make<Event>();
    handle->flags = flags;
    if ((flags & cudaEventDisableTiming) == 0) machine().observers.on_times_wanted();
  });
}

cudaError_t record(const char* name, cudaEvent_t handle, cudaStream_t in, unsigned flags) {
  return api_call(name, [&] {
    Event& event = event_of(handle);
    Stream& stream = stream_of(in);
    require(flags == cudaEventRecordDefault || flags == cudaEventRecordExternal,
            "the flags are not valid for a record");
    if (!stream.capture) {
      if (flags == cudaEventRecordExternal)
        fail(cudaErrorIllegalState,
             "cudaEventRecordExternal is only for a stream that is being captured");
      event = {event.flags, submit(in, command_to_record(event))};
    } else if (flags == cudaEventRecordExternal) {
      submit(in, std::make_shared<EventCommand>(cudaGraphNodeTypeEventRecord, handle));
    } else {
      event = {event.flags, nullptr, stream.capture, stream.last_nodes};
    }
  });
}

// Null if the event has never been recorded.
WorkPointer record_of(cudaEvent_t handle) {
  const Event& event = event_of(handle);
  if (event.capture) {
    fail_capture(*event.capture, cudaErrorCapturedEvent,
                 "the event was last recorded in a stream that was being captured");
  }
  return event.record;
}

double time_of(cudaEvent_t handle) {
  WorkPointer work = record_of(handle);
  if (work == nullptr) fail(cudaErrorInvalidResourceHandle, "an event has never been recorded");
  if ((handle->flags & cudaEventDisableTiming) != 0) {
    fail(cudaErrorInvalidResourceHandle, "an event was created with cudaEventDisableTiming");
  }
  if (!scheduler().is_known_complete(*work)) {
    fail(cudaErrorNotReady, "nothing has waited for the work before the event",
         "call cudaEventSynchronize on the later event first");
  }
  return work->ends_at;
}

}  // namespace

Event& event_of(cudaEvent_t handle) { return object_of(handle, "event"); }

}  // namespace emulator::runtime

using namespace emulator;
using namespace emulator::runtime;

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return create_event(__func__, event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create_event(__func__, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api_call(__func__, [&] { handles().destroy(&event_of(event)); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return record(__func__, event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return record(__func__, event, stream, flags);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call(__func__, [&] { wait_for({record_of(event)}); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  bool ready = true;
  const cudaError_t error = api_call(__func__, [&] { ready = query({record_of(event)}); });
  return ready ? error : cudaErrorNotReady;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api_call(__func__, [&] {
    output(milliseconds) = static_cast<float>(1000 * (time_of(end) - time_of(start)));
    machine().observers.on_time_read();
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t in, cudaEvent_t handle, unsigned flags) {
  return api_call(__func__, [&] {
    Stream& stream = stream_of(in);
    const Event& event = event_of(handle);
    require(flags == cudaEventWaitDefault || flags == cudaEventWaitExternal,
            "the flags are not valid for a wait");
    if (stream.capture && flags == cudaEventWaitExternal) {
      submit(in, std::make_shared<EventCommand>(cudaGraphNodeTypeWaitEvent, handle));
    } else if (event.capture) {
      capture_wait(stream, event);
    } else if (event.record != nullptr) {
      if (stream.capture) {
        fail_capture(*stream.capture, cudaErrorStreamCaptureIsolation,
                     "a captured stream cannot wait for an event from outside the capture");
      }
      WorkList before = work_before_next(stream);
      before.push_back(event.record);
      set_last_work(stream, scheduler().enqueue(std::make_shared<Command>(), stream.name, before));
      scheduler().run_what_can_run();
    }
  });
}
