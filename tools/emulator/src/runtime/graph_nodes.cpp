// Adding nodes of each type, and reading and changing their parameters.
#include "runtime/graph.hpp"
#include "runtime/kernel.hpp"
#include "runtime/memory.hpp"
#include "runtime/transfer.hpp"

namespace emulator::runtime {
namespace {

template <class Parameters>
CommandPointer make_kernel(const Parameters& p) {
  if (p.extra != nullptr) unsupported("arguments in `extra`");
  return std::make_shared<KernelCommand>(
      p.func, LaunchShape{p.gridDim, p.blockDim, p.sharedMemBytes}, p.kernelParams);
}

CommandPointer make_host(cudaHostNodeParams p) { return std::make_shared<HostCommand>(p); }
CommandPointer make_child(cudaGraph_t graph) {
  return std::make_shared<SubgraphCommand>(graph_of(graph));
}
CommandPointer make_free(void* pointer) { return std::make_shared<FreeCommand>(pointer, true); }

CommandPointer make_record(cudaEvent_t event) {
  return std::make_shared<EventCommand>(cudaGraphNodeTypeEventRecord, event);
}

CommandPointer make_wait(cudaEvent_t event) {
  return std::make_shared<EventCommand>(cudaGraphNodeTypeWaitEvent, event);
}

template <class Parameters>
CommandPointer make_allocation(Parameters& p) {
  const auto command = std::make_shared<GraphAllocateCommand>(
      cudaMemAllocNodeParams{p.poolProps, nullptr, 0, p.bytesize});
  p.dptr = command->parameters.dptr;
  return command;
}

CommandPointer make_conditional(cudaConditionalNodeParams& p) {
  const auto command = std::make_shared<SubgraphCommand>(p);
  p.phGraph_out = command->graphs.data();
  return command;
}

CommandPointer make_any(cudaGraphNodeParams& p) {
  const cudaMemsetParamsV2& set = p.memset;
  switch (p.type) {
    case cudaGraphNodeTypeKernel:
      return make_kernel(p.kernel);
    case cudaGraphNodeTypeMemcpy:
      return make_copy(p.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return make_set({set.dst, set.pitch, set.value, set.elementSize, set.width, set.height});
    case cudaGraphNodeTypeHost:
      return make_host({p.host.fn, p.host.userData});
    case cudaGraphNodeTypeGraph:
      return make_child(p.graph.graph);
    case cudaGraphNodeTypeEmpty:
      return std::make_shared<Command>();
    case cudaGraphNodeTypeWaitEvent:
      return make_wait(p.eventWait.event);
    case cudaGraphNodeTypeEventRecord:
      return make_record(p.eventRecord.event);
    case cudaGraphNodeTypeMemAlloc:
      return make_allocation(p.alloc);
    case cudaGraphNodeTypeMemFree:
      return make_free(p.free.dptr);
    case cudaGraphNodeTypeConditional:
      return make_conditional(p.conditional);
    default:
      unsupported("that type of node");
  }
}

void add_checked(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                 size_t count, CommandPointer command) {
  cudaGraphNode_t& result = output(node);
  result = &add_node(*graph, nodes_in(graph_of(graph), after, count), std::move(command));
}

template <class Kind>
const Kind& command_of(cudaGraphNode_t node) {
  const auto* command = dynamic_cast<const Kind*>(node_of(node).command.get());
  require(command != nullptr, "the node is of another type");
  return *command;
}

}  // namespace
}  // namespace emulator::runtime

using namespace emulator::runtime;

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* after, size_t count) {
  return api_call(__func__,
                  [&] { add_checked(node, graph, after, count, std::make_shared<Command>()); });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* p) {
  return api_call(__func__, [&] { add_checked(node, graph, after, count, make_kernel(input(p))); });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* p) {
  return api_call(__func__, [&] { set_command(node, make_kernel(input(p))); });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* p) {
  return api_call(__func__, [&] { set_command(executable, node, make_kernel(input(p))); });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* result) {
  return api_call(__func__,
                  [&] { output(result) = command_of<KernelCommand>(node).node_parameters(); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* p) {
  return api_call(__func__, [&] { add_checked(node, graph, after, count, make_copy(input(p))); });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* p) {
  return api_call(__func__, [&] { set_command(node, make_copy(input(p))); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* p) {
  return api_call(__func__, [&] { set_command(executable, node, make_copy(input(p))); });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* result) {
  return api_call(__func__, [&] { output(result) = command_of<CopyCommand>(node).parameters; });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* p) {
  return api_call(__func__, [&] { add_checked(node, graph, after, count, make_set(input(p))); });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* p) {
  return api_call(__func__, [&] { set_command(node, make_set(input(p))); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* p) {
  return api_call(__func__, [&] { set_command(executable, node, make_set(input(p))); });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* result) {
  return api_call(__func__,
                  [&] { output(result) = command_of<SetCommand>(node).node_parameters(); });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* p) {
  return api_call(__func__, [&] { add_checked(node, graph, after, count, make_host(input(p))); });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* p) {
  return api_call(__func__, [&] { set_command(node, make_host(input(p))); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* p) {
  return api_call(__func__, [&] { set_command(executable, node, make_host(input(p))); });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* result) {
  return api_call(__func__, [&] { output(result) = command_of<HostCommand>(node).parameters; });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count, void* to,
                                     const void* from, size_t bytes, cudaMemcpyKind direction) {
  return api_call(__func__, [&] {
    add_checked(node, graph, after, count, make_copy(to, from, bytes, direction));
  });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from,
                                           size_t bytes, cudaMemcpyKind direction) {
  return api_call(__func__, [&] { set_command(node, make_copy(to, from, bytes, direction)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void* to, const void* from, size_t bytes,
                                               cudaMemcpyKind direction) {
  return api_call(__func__,
                  [&] { set_command(executable, node, make_copy(to, from, bytes, direction)); });
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* after, size_t count,
                                           const void* symbol, const void* from, size_t bytes,
                                           size_t offset, cudaMemcpyKind direction) {
  return api_call(__func__, [&] {
    add_checked(node, graph, after, count,
                make_copy_to_symbol(symbol, from, bytes, offset, direction));
  });
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol,
                                                 const void* from, size_t bytes, size_t offset,
                                                 cudaMemcpyKind direction) {
  return api_call(__func__, [&] {
    set_command(node, make_copy_to_symbol(symbol, from, bytes, offset, direction));
  });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable,
                                                     cudaGraphNode_t node, const void* symbol,
                                                     const void* from, size_t bytes, size_t offset,
                                                     cudaMemcpyKind direction) {
  return api_call(__func__, [&] {
    set_command(executable, node, make_copy_to_symbol(symbol, from, bytes, offset, direction));
  });
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* after, size_t count, void* to,
                                             const void* symbol, size_t bytes, size_t offset,
                                             cudaMemcpyKind direction) {
  return api_call(__func__, [&] {
    add_checked(node, graph, after, count,
                make_copy_from_symbol(to, symbol, bytes, offset, direction));
  });
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to,
                                                   const void* symbol, size_t bytes, size_t offset,
                                                   cudaMemcpyKind direction) {
  return api_call(__func__, [&] {
    set_command(node, make_copy_from_symbol(to, symbol, bytes, offset, direction));
  });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable,
                                                       cudaGraphNode_t node, void* to,
                                                       const void* symbol, size_t bytes,
                                                       size_t offset, cudaMemcpyKind direction) {
  return api_call(__func__, [&] {
    set_command(executable, node, make_copy_from_symbol(to, symbol, bytes, offset, direction));
  });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* after, size_t count,
                                        cudaEvent_t event) {
  return api_call(__func__, [&] { add_checked(node, graph, after, count, make_record(event)); });
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return api_call(__func__, [&] { set_command(node, make_record(event)); });
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return api_call(__func__, [&] { set_command(executable, node, make_record(event)); });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* result) {
  return api_call(__func__, [&] { output(result) = command_of<EventCommand>(node).event.get(); });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                      const cudaGraphNode_t* after, size_t count,
                                      cudaEvent_t event) {
  return api_call(__func__, [&] { add_checked(node, graph, after, count, make_wait(event)); });
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return api_call(__func__, [&] { set_command(node, make_wait(event)); });
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return api_call(__func__, [&] { set_command(executable, node, make_wait(event)); });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* result) {
  return api_call(__func__, [&] { output(result) = command_of<EventCommand>(node).event.get(); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* after, size_t count,
                                       cudaGraph_t child) {
  return api_call(__func__, [&] { add_checked(node, graph, after, count, make_child(child)); });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return api_call(__func__, [&] { set_command(executable, node, make_child(child)); });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* result) {
  return api_call(__func__, [&] { output(result) = command_of<SubgraphCommand>(node).graphs[0]; });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count,
                                     cudaMemAllocNodeParams* p) {
  return api_call(__func__,
                  [&] { add_checked(node, graph, after, count, make_allocation(output(p))); });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* result) {
  return api_call(__func__,
                  [&] { output(result) = command_of<GraphAllocateCommand>(node).parameters; });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* after, size_t count, void* pointer) {
  return api_call(__func__, [&] { add_checked(node, graph, after, count, make_free(pointer)); });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* result) {
  return api_call(__func__, [&] {
    output(static_cast<void**>(result)) = pointer_to(command_of<FreeCommand>(node).memory->address);
  });
}

cudaError_t CUDA_13_FORM(cudaGraphAddNode)(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* after, const cudaGraphEdgeData*,
                                           size_t count, cudaGraphNodeParams* p) {
  return api_call("cudaGraphAddNode",
                  [&] { add_checked(node, graph, after, count, make_any(output(p))); });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* p) {
  return api_call(__func__, [&] { set_command(node, make_any(output(p))); });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* p) {
  return api_call(__func__, [&] { set_command(executable, node, make_any(output(p))); });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            const cudaKernelNodeAttrValue* value) {
  return api_call(__func__, [&] {
    const auto& kernel = command_of<KernelCommand>(node);
    if (id == cudaLaunchAttributeCooperative) {
      const cudaKernelNodeParams p = kernel.node_parameters();
      const LaunchShape shape{p.gridDim, p.blockDim, p.sharedMemBytes,
                              input(value).cooperative != 0};
      set_command(node, std::make_shared<KernelCommand>(p.func, shape, p.kernelParams));
    }
    node->attributes[id] = input(value);
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            cudaKernelNodeAttrValue* value) {
  return api_call(__func__, [&] {
    const auto& kernel = command_of<KernelCommand>(node);
    output(value) = node->attributes[id];
    if (id == cudaLaunchAttributeCooperative) value->cooperative = kernel.launch.cooperative;
  });
}
