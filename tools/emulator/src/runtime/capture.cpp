// Stream capture: work is added to a graph in place of being run.
#include <algorithm>
#include <set>
#include <utility>

#include "runtime/graph.hpp"
#include "runtime/handles.hpp"

namespace emulator::runtime {
namespace {

struct Captures : std::set<Capture*> {  // those in progress
  unsigned long long begun = 0;
};
Captures& captures() { return state<Captures>(); }

thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

Capture& valid_capture_of(const Stream& stream) {
  if (!stream.capture) fail(cudaErrorIllegalState, "the stream is not being captured");
  if (stream.capture->invalidated) {
    fail(cudaErrorStreamCaptureInvalidated, "an earlier error ended the stream's capture");
  }
  return *stream.capture;
}

void add_last_nodes(Stream& stream, const NodeList& nodes) {
  for (Node* node : nodes) {
    if (std::ranges::count(stream.last_nodes, node) == 0) stream.last_nodes.push_back(node);
  }
}

void begin_capture(cudaStream_t handle, Graph* graph, NodeList dependencies,
                   cudaStreamCaptureMode mode) {
  Stream& stream = stream_of(handle);
  if (&stream == &stream_of(cudaStreamLegacy)) {
    fail(cudaErrorStreamCaptureUnsupported, "the legacy default stream cannot be captured",
         "capture a stream from cudaStreamCreate");
  }
  if (stream.capture) fail(cudaErrorIllegalState, "the stream is being captured already");
  stream.capture = std::make_shared<Capture>(Capture{++captures().begun,
                                                     graph ? graph : &handles().make<Graph>(),
                                                     mode,
                                                     std::this_thread::get_id(),
                                                     {&stream},
                                                     !graph});
  stream.last_nodes = std::move(dependencies);
  captures().insert(stream.capture.get());
}

// Whether the stream that began the capture has waited for the last work of all the others.
bool is_joined(const Capture& capture) {
  std::set<const Node*> reached;
  for (NodeList rest = capture.streams[0]->last_nodes; !rest.empty();) {
    const Node* node = rest.back();
    rest.pop_back();
    if (!reached.insert(node).second) continue;
    rest.insert(rest.end(), node->dependencies.begin(), node->dependencies.end());
  }
  return std::ranges::all_of(capture.streams, [&](const Stream* stream) {
    return std::ranges::all_of(stream->last_nodes, [&](Node* n) { return reached.contains(n); });
  });
}

cudaStreamCaptureStatus status_of(const Stream& stream) {
  if (!stream.capture) return cudaStreamCaptureStatusNone;
  return stream.capture->invalidated ? cudaStreamCaptureStatusInvalidated
                                     : cudaStreamCaptureStatusActive;
}

}  // namespace

void capture_command(Stream& stream, CommandPointer command) {
  Graph& graph = *valid_capture_of(stream).graph;
  stream.last_nodes = {&add_node(graph, stream.last_nodes, std::move(command))};
}

void capture_wait(Stream& stream, const Event& event) {
  if (!captures().contains(event.capture.get())) {
    fail(cudaErrorInvalidValue, "the event was last recorded in a capture that has ended");
  }
  if (&stream == &stream_of(cudaStreamLegacy)) {
    fail_capture(*event.capture, cudaErrorStreamCaptureImplicit,
                 "the legacy default stream cannot join a capture");
  }
  if (!stream.capture) {
    stream.capture = event.capture;
    stream.capture->streams.push_back(&stream);
  }
  if (&valid_capture_of(stream) != event.capture.get()) {
    fail_capture(*stream.capture, cudaErrorStreamCaptureMerge, "the event is in another capture");
  }
  add_last_nodes(stream, event.nodes);
}

void fail_capture(Capture& capture, cudaError_t error, const char* reason) {
  capture.invalidated = true;
  fail(error, reason);
}

void forbid_while_blocking_stream_is_captured() {
  for (Capture* capture : captures()) {
    if ((capture->streams[0]->flags & cudaStreamNonBlocking) != 0) continue;
    fail_capture(*capture, cudaErrorStreamCaptureImplicit,
                 "the default stream would wait for a stream that is being captured");
  }
}

void forbid_during_capture() {
  if (thread_mode == cudaStreamCaptureModeRelaxed) return;
  for (Capture* capture : captures()) {
    const bool forbids = capture->thread == std::this_thread::get_id()
                             ? capture->mode != cudaStreamCaptureModeRelaxed
                             : capture->mode == cudaStreamCaptureModeGlobal &&
                                   thread_mode == cudaStreamCaptureModeGlobal;
    if (!forbids) continue;
    fail_capture(*capture, cudaErrorStreamCaptureUnsupported,
                 "this call is not allowed while a stream is being captured");
  }
}

void abandon_captures() { captures().clear(); }

}  // namespace emulator::runtime

using namespace emulator::runtime;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api_call(__func__, [&] { begin_capture(stream, nullptr, {}, mode); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData*, size_t count,
                                          cudaStreamCaptureMode mode) {
  return api_call(__func__, [&] {
    begin_capture(stream, graph, nodes_in(graph_of(graph), dependencies, count), mode);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return api_call(__func__, [&] {
    if (graph != nullptr) *graph = nullptr;
    const std::shared_ptr<Capture> capture = stream_of(handle).capture;
    if (!capture) fail(cudaErrorIllegalState, "the stream is not being captured");
    if (capture->streams[0] != &stream_of(handle)) {
      fail_capture(*capture, cudaErrorStreamCaptureUnmatched,
                   "the capture began in another stream");
    }
    if (capture->mode != cudaStreamCaptureModeRelaxed &&
        capture->thread != std::this_thread::get_id()) {
      fail_capture(*capture, cudaErrorStreamCaptureWrongThread,
                   "the capture began in another thread");
    }
    const bool joined = is_joined(*capture);
    captures().erase(capture.get());
    for (Stream* stream : capture->streams) {
      stream->capture.reset();
      stream->last_nodes.clear();
    }
    if (joined && !capture->invalidated) {
      if (graph != nullptr) *graph = capture->graph;
      return;
    }
    if (capture->owns_graph) destroy(*capture->graph);
    if (capture->invalidated) {
      fail(cudaErrorStreamCaptureInvalidated, "an earlier error ended the stream's capture");
    }
    fail(cudaErrorStreamCaptureUnjoined, "a stream that joined the capture has work left over",
         "record an event in that stream, and make the first stream wait for it");
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api_call(__func__, [&] { output(status) = status_of(stream_of(stream)); });
}

#if CUDART_VERSION >= 13000
#define GET_CAPTURE_INFO cudaStreamGetCaptureInfo
#else
#define GET_CAPTURE_INFO cudaStreamGetCaptureInfo_v3
#endif
cudaError_t GET_CAPTURE_INFO(cudaStream_t handle, cudaStreamCaptureStatus* status,
                             unsigned long long* id, cudaGraph_t* graph,
                             const cudaGraphNode_t** nodes, const cudaGraphEdgeData** edges,
                             size_t* count) {
  return api_call("cudaStreamGetCaptureInfo", [&] {
    const Stream& stream = stream_of(handle);
    output(status) = status_of(stream);
    if (*status != cudaStreamCaptureStatusActive) return;
    static thread_local std::vector<cudaGraphEdgeData> plain_edges;
    plain_edges.resize(stream.last_nodes.size());
    if (id != nullptr) *id = stream.capture->id;
    if (graph != nullptr) *graph = stream.capture->graph;
    if (nodes != nullptr) *nodes = stream.last_nodes.data();
    if (edges != nullptr) *edges = plain_edges.data();
    if (count != nullptr) *count = stream.last_nodes.size();
  });
}

cudaError_t CUDA_13_FORM(cudaStreamUpdateCaptureDependencies)(cudaStream_t handle,
                                                              cudaGraphNode_t* given,
                                                              const cudaGraphEdgeData*,
                                                              size_t count, unsigned flags) {
  return api_call("cudaStreamUpdateCaptureDependencies", [&] {
    Stream& stream = stream_of(handle);
    const NodeList nodes = nodes_in(*valid_capture_of(stream).graph, given, count);
    if (flags == cudaStreamSetCaptureDependencies) stream.last_nodes.clear();
    add_last_nodes(stream, nodes);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return api_call(__func__, [&] { std::swap(output(mode), thread_mode); });
}
