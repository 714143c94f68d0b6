// Executable graphs: making, updating and launching them.
#include <algorithm>

#include "runtime/graph.hpp"
#include "runtime/handles.hpp"
#include "runtime/memory.hpp"

struct CUgraphExec_st {
  cudaGraph_t graph = nullptr;  // a clone
  std::unordered_map<cudaGraphNode_t, cudaGraphNode_t>
      clones;  // of the nodes that it was made from
  unsigned long long flags = 0;
  emulator::WorkPointer last_launch;
};

namespace emulator::runtime {
namespace {

using Executable = CUgraphExec_st;

Executable& executable_of(cudaGraphExec_t handle) {
  return object_of(handle, "executable graph", cudaErrorInvalidValue);
}

const SubgraphCommand* subgraph_of(const Node& node) {
  return dynamic_cast<const SubgraphCommand*>(node.command.get());
}

// The graph, and all those inside it.
std::vector<Graph*> with_subgraphs(Graph& graph) {
  std::vector<Graph*> graphs{&graph};
  for (std::size_t next = 0; next < graphs.size(); ++next) {
    for (const Node* node : graphs[next]->nodes) {
      const SubgraphCommand* inner = subgraph_of(*node);
      if (inner != nullptr) graphs.insert(graphs.end(), inner->graphs.begin(), inner->graphs.end());
    }
  }
  return graphs;
}

cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags) {
  if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0) unsupported("launches from the device");
  for (const Graph* part : with_subgraphs(graph_of(graph))) nodes_in_order(*part);
  Executable& executable = handles().make<Executable>() = {&clone(*graph), {}, flags};
  for (const Graph* part : with_subgraphs(*executable.graph)) {
    for (Node* node : part->nodes) executable.clones[node->original] = node;
  }
  return &executable;
}

Node& clone_in(cudaGraphExec_t executable, cudaGraphNode_t original) {
  const auto found = executable_of(executable).clones.find(original);
  require(found != executable->clones.end(), "the executable graph was not made from that node");
  return *found->second;
}

// For each node, the positions of its dependencies in the graph.
std::vector<std::vector<std::size_t>> topology(const Graph& graph) {
  std::unordered_map<const Node*, std::size_t> positions;
  for (const Node* node : graph.nodes) positions.emplace(node, positions.size());
  std::vector<std::vector<std::size_t>> edges(graph.nodes.size());
  for (const Node* node : graph.nodes) {
    for (const Node* from : node->dependencies) edges[positions[node]].push_back(positions[from]);
  }
  return edges;
}

// Nodes are paired in the order in which they were added.
cudaGraphExecUpdateResultInfo update(Graph& graph, Graph& newer) {
  const std::vector<Graph*> parts = with_subgraphs(graph);
  const std::vector<Graph*> newer_parts = with_subgraphs(newer);
  std::vector<std::pair<Node*, const Node*>> changes;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (part == newer_parts.size() || topology(*parts[part]) != topology(*newer_parts[part])) {
      return {cudaGraphExecUpdateErrorTopologyChanged};
    }
    for (std::size_t i = 0; i < parts[part]->nodes.size(); ++i) {
      Node* node = parts[part]->nodes[i];
      Node* newer_node = newer_parts[part]->nodes[i];
      if (node->command->node_type != newer_node->command->node_type) {
        return {cudaGraphExecUpdateErrorNodeTypeChanged, newer_node};
      }
      changes.emplace_back(node, newer_node);
    }
  }
  if (parts.size() != newer_parts.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i]->conditions = newer_parts[i]->conditions;
  for (const auto& [node, newer_node] : changes) {
    if (const SubgraphCommand* subgraph = subgraph_of(*node)) {  // a clone, which nothing shares
      const_cast<SubgraphCommand*>(subgraph)->condition = subgraph_of(*newer_node)->condition;
    } else {
      node->command = newer_node->command;
    }
  }
  return {cudaGraphExecUpdateSuccess};
}

WorkPointer enqueue_marker(const WorkList& before) {
  return scheduler().enqueue(std::make_shared<Command>(), "a graph", before);
}

WorkPointer enqueue_graph(const Graph& graph, const WorkPointer& start);

// Which body runs is known only when all before the node has run.
WorkPointer enqueue_conditional(const SubgraphCommand& node, const WorkPointer& start) {
  for (WorkPointer last = start;;) {
    scheduler().run_until_complete({last});
    const unsigned value = node.condition->value;
    const std::size_t body = node.condition_type == cudaGraphCondTypeSwitch ? value : value == 0;
    if (last->failed || body >= node.graphs.size()) return last;
    last = enqueue_graph(*node.graphs[body], last);
    if (node.condition_type != cudaGraphCondTypeWhile) return last;
  }
}

WorkPointer enqueue_node(const Node& node, WorkList before) {
  if (!node.enabled) return enqueue_marker(before);
  if (const SubgraphCommand* subgraph = subgraph_of(node)) {
    const WorkPointer start = enqueue_marker(before);
    return subgraph->condition != nullptr ? enqueue_conditional(*subgraph, start)
                                          : enqueue_graph(*subgraph->graphs[0], start);
  }
  if (const auto* command = dynamic_cast<const EventCommand*>(node.command.get())) {
    Event& event = *command->event;
    if (command->node_type == cudaGraphNodeTypeEventRecord) {
      event = {event.flags, enqueue_marker(before)};
      return event.record;
    }
    before.push_back(event.record);
  }
  return scheduler().enqueue(node.command, "a graph", before);
}

// Returns a marker for the graph's end.
WorkPointer enqueue_graph(const Graph& graph, const WorkPointer& start) {
  std::unordered_map<const Node*, WorkPointer> works;
  WorkList all{start};
  for (const Node* node : nodes_in_order(graph)) {
    WorkList before;
    for (const Node* dependency : node->dependencies) before.push_back(works[dependency]);
    if (before.empty()) before.push_back(start);
    all.push_back(works[node] = enqueue_node(*node, before));
  }
  return enqueue_marker(all);
}

void check_memory_is_free(const Executable& executable) {
  if ((executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0) return;
  if (executable.last_launch == nullptr || !executable.last_launch->complete) return;
  for (const Node* node : executable.graph->nodes) {
    const auto* command = dynamic_cast<const GraphAllocateCommand*>(node->command.get());
    require(command == nullptr || command->memory->freed || free_is_enqueued(*command->memory),
            "memory that the graph's last launch allocated has not been freed");
  }
}

}  // namespace

void set_command(cudaGraphExec_t executable, cudaGraphNode_t original, CommandPointer command) {
  Node& node = clone_in(executable, original);
  const auto* newer = dynamic_cast<const SubgraphCommand*>(command.get());
  if (newer == nullptr || subgraph_of(node) == nullptr)
    return set_command(&node, std::move(command));
  const auto outcome = update(*subgraph_of(node)->graphs[0], *newer->graphs[0]);
  require(outcome.result == cudaGraphExecUpdateSuccess, "the new child graph has another shape");
}

}  // namespace emulator::runtime

using namespace emulator;
using namespace emulator::runtime;

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* result, cudaGraph_t graph,
                                 unsigned long long flags) {
  return api_call(__func__, [&] { output(result) = instantiate(graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* result, cudaGraph_t graph,
                                          unsigned long long flags) {
  return api_call(__func__, [&] { output(result) = instantiate(graph, flags); });
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* result, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  return api_call(__func__, [&] {
    output(parameters).result_out = cudaGraphInstantiateError;
    parameters->errNode_out = nullptr;
    output(result) = instantiate(graph, parameters->flags);
    parameters->result_out = cudaGraphInstantiateSuccess;
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return api_call(__func__, [&] {
    destroy(*executable_of(executable).graph);
    handles().destroy(executable);
    *executable = {};
  });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return api_call(__func__, [&] {
    output(flags) = executable_of(executable).flags & ~cudaGraphInstantiateFlagUpload;
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  return api_call(__func__, [&] {
    output(outcome) = update(*executable_of(executable).graph, graph_of(graph));
    if (outcome->result == cudaGraphExecUpdateSuccess) return;
    fail(cudaErrorGraphExecUpdateFailure, "the graph's nodes or edges differ from the old ones");
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned on) {
  return api_call(__func__, [&] {
    Node& found = clone_in(executable, node);
    require(found.command->node_type <= cudaGraphNodeTypeMemset,
            "only kernel, memcpy and memset nodes can be disabled");
    found.enabled = on != 0;
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned* on) {
  return api_call(__func__, [&] { output(on) = clone_in(executable, node).enabled; });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return api_call(__func__, [&] {
    executable_of(executable);
    submit(stream, std::make_shared<Command>());
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t in) {
  return api_call(__func__, [&] {
    Executable& executable = executable_of(handle);
    Stream& stream = stream_of(in);
    WorkList before = work_before_next(stream);
    before.push_back(executable.last_launch);
    check_memory_is_free(executable);
    machine().clock.make_call(true);
    for (const Graph* graph : with_subgraphs(*executable.graph)) {
      for (Condition* condition : graph->conditions) {
        if (condition->is_reset_at_launch) condition->value = condition->default_value;
      }
    }
    executable.last_launch = enqueue_graph(*executable.graph, enqueue_marker(before));
    set_last_work(stream, executable.last_launch);
    scheduler().run_what_can_run();
  });
}
