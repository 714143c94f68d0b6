// Streams and events, and the capture of their work into a graph.
#pragma once

#include <map>
#include <thread>

#include "runtime/handles.hpp"
#include "runtime/work.hpp"

namespace emulator::runtime {

using NodeList = std::vector<cudaGraphNode_t>;

struct Capture {
  unsigned long long id;
  cudaGraph_t graph;
  cudaStreamCaptureMode mode;
  std::thread::id thread;
  std::vector<cudaStream_t> streams;  // the one that it began in, and those that joined
  bool owns_graph;
  bool invalidated = false;
};

}  // namespace emulator::runtime

struct CUstream_st {
  unsigned long long id = 1;
  std::string name = "the default stream";
  unsigned flags = 0;
  int priority = 0;
  std::map<cudaStreamAttrID, cudaStreamAttrValue> attributes;
  emulator::WorkPointer last;

  std::shared_ptr<emulator::runtime::Capture> capture;
  emulator::runtime::NodeList last_nodes;  // in the capture's graph
};

struct CUevent_st {
  unsigned flags = 0;
  emulator::WorkPointer record;

  // Set instead, if it was last recorded in a capture.
  std::shared_ptr<emulator::runtime::Capture> capture;
  emulator::runtime::NodeList nodes;
};

namespace emulator::runtime {

using Stream = CUstream_st;
using Event = CUevent_st;

// Set during the variants of a call that --default-stream per-thread chooses.
inline thread_local bool default_stream_is_per_thread = false;

Stream& stream_of(cudaStream_t handle);
Event& event_of(cudaEvent_t handle);
void reset_default_streams();

// What the stream's next work must come after. Fails the call if the stream is being captured.
WorkList work_before_next(Stream& stream);
// Makes `work`, which comes after work_before_next(), the stream's last.
void set_last_work(Stream& stream, const WorkPointer& work);
// Enqueues the command; or, if the stream is being captured, adds a node and returns null.
WorkPointer submit(cudaStream_t handle, CommandPointer command);

void capture_command(Stream& stream, CommandPointer command);
// Makes the stream's next nodes come after those of an event that was recorded in a capture.
void capture_wait(Stream& stream, const Event& event);
[[noreturn]] void fail_capture(Capture& capture, cudaError_t error, const char* reason);
// For a use of the legacy default stream, which would wait for any blocking stream.
void forbid_while_blocking_stream_is_captured();
// For the calls that a capture's mode may rule out, such as cudaMalloc.
void forbid_during_capture();
void abandon_captures();

// The commands for graph nodes that record an event or wait for one.
struct EventCommand : Command {
  EventCommand(cudaGraphNodeType type, cudaEvent_t handle)
      : Command(Operation::Kind::marker, type), event(handles().share(event_of(handle))) {}
  std::shared_ptr<Event> event;
};

struct HostCommand : Command {
  explicit HostCommand(cudaHostNodeParams parameters);
  std::unique_ptr<Activity> start(Work& work) const override;
  cudaHostNodeParams parameters;
};

}  // namespace emulator::runtime
