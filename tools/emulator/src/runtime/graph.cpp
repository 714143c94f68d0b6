// The structure of graphs: their nodes and edges.
#include "runtime/graph.hpp"

#include <algorithm>
#include <fstream>
#include <span>

#include "runtime/handles.hpp"

namespace emulator::runtime {
namespace {

// With no array, gives the number of items. Otherwise it fills the array, as far as they go.
void give_nodes(const NodeList& nodes, cudaGraphNode_t* array, cudaGraphEdgeData* edges,
                std::size_t& count) {
  if (array != nullptr) {
    for (std::size_t i = 0; i < count; ++i) array[i] = i < nodes.size() ? nodes[i] : nullptr;
    if (edges != nullptr) std::fill_n(edges, count, cudaGraphEdgeData{});
  }
  count = array == nullptr ? nodes.size() : std::min(count, nodes.size());
}

bool depends_on(const Node& node, const Node* other) {
  return std::ranges::count(node.dependencies, other) != 0;
}

Graph* embed(Graph& graph) {
  graph.is_embedded = true;
  return &graph;
}

}  // namespace

SubgraphCommand::SubgraphCommand(const Graph& child)
    : Command(Operation::Kind::marker, cudaGraphNodeTypeGraph), graphs{embed(clone(child))} {}

SubgraphCommand::SubgraphCommand(const cudaConditionalNodeParams& parameters)
    : Command(Operation::Kind::marker, cudaGraphNodeTypeConditional),
      condition(&condition_of(parameters.handle)),
      condition_type(parameters.type) {
  const unsigned most = condition_type == cudaGraphCondTypeWhile ? 1
                        : condition_type == cudaGraphCondTypeIf  ? 2
                                                                 : 1 << 16;
  require(parameters.size >= 1 && parameters.size <= most,
          "that kind of conditional node cannot have that many bodies");
  while (graphs.size() < parameters.size) graphs.push_back(embed(handles().make<Graph>()));
}

SubgraphCommand::SubgraphCommand(const SubgraphCommand& other)
    : Command(other), condition(other.condition), condition_type(other.condition_type) {
  for (const Graph* graph : other.graphs) graphs.push_back(embed(clone(*graph)));
}

SubgraphCommand::~SubgraphCommand() {
  for (Graph* graph : graphs) destroy(*graph);
}

Graph& graph_of(cudaGraph_t handle) { return object_of(handle, "graph", cudaErrorInvalidValue); }
Node& node_of(cudaGraphNode_t handle) { return object_of(handle, "node", cudaErrorInvalidValue); }

Condition& condition_of(cudaGraphConditionalHandle handle) {
  return object_of(static_cast<Condition*>(pointer_to(handle)), "condition", cudaErrorInvalidValue);
}

NodeList nodes_in(const Graph& graph, const cudaGraphNode_t* nodes, std::size_t count) {
  require(nodes != nullptr || count == 0, "the array of dependencies is null");
  NodeList list;
  for (cudaGraphNode_t node : std::span(nodes, count)) {
    require(node_of(node).graph == &graph, "a dependency is a node of another graph");
    require(std::ranges::count(list, node) == 0, "a dependency is given twice");
    list.push_back(node);
  }
  return list;
}

Node& add_node(Graph& graph, NodeList dependencies, CommandPointer command) {
  graph.nodes.push_back(&handles().make<Node>());
  return *graph.nodes.back() = {&graph, std::move(command), std::move(dependencies)};
}

Graph& clone(const Graph& graph) {
  Graph& copy = handles().make<Graph>();
  copy.conditions = graph.conditions;
  std::unordered_map<const Node*, Node*> copies;
  for (Node* node : graph.nodes) {
    const auto* subgraph = dynamic_cast<const SubgraphCommand*>(node->command.get());
    Node& added = add_node(copy, node->dependencies,
                           subgraph ? std::make_shared<SubgraphCommand>(*subgraph) : node->command);
    added.attributes = node->attributes;
    added.original = node;
    copies[node] = &added;
  }
  for (Node* node : copy.nodes) {
    for (Node*& dependency : node->dependencies) dependency = copies[dependency];
  }
  return copy;
}

void destroy(Graph& graph) {
  for (Node* node : graph.nodes) {
    handles().destroy(node);
    *node = {};
  }
  handles().destroy(&graph);
  graph = {};
}

NodeList nodes_in_order(const Graph& graph) {
  NodeList order;
  std::unordered_map<const Node*, std::size_t> unplaced_dependencies;
  std::unordered_map<const Node*, NodeList> dependents;
  for (Node* node : graph.nodes) {
    unplaced_dependencies[node] = node->dependencies.size();
    for (const Node* dependency : node->dependencies) dependents[dependency].push_back(node);
    if (node->dependencies.empty()) order.push_back(node);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (Node* dependent : dependents[order[next]]) {
      if (--unplaced_dependencies[dependent] == 0) order.push_back(dependent);
    }
  }
  require(order.size() == graph.nodes.size(), "the graph's dependencies form a cycle");
  return order;
}

void set_command(cudaGraphNode_t node, CommandPointer command) {
  require(node_of(node).command->node_type == command->node_type, "the node is of another type");
  node->command = std::move(command);
}

}  // namespace emulator::runtime

using namespace emulator::runtime;

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return api_call(__func__, [&] {
    require(flags == 0, "the flags must be 0");
    output(graph) = &handles().make<Graph>();
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api_call(__func__, [&] {
    require(!graph_of(graph).is_embedded, "the graph belongs to a node");
    destroy(*graph);
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* copy, cudaGraph_t graph) {
  return api_call(__func__, [&] { output(copy) = &clone(graph_of(graph)); });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* result, cudaGraphNode_t original,
                                     cudaGraph_t copy) {
  return api_call(__func__, [&] {
    const auto found = std::ranges::find(graph_of(copy).nodes, &node_of(original), &Node::original);
    require(found != copy->nodes.end(), "the graph has no clone of that node");
    output(result) = *found;
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return api_call(__func__, [&] {
    NodeList& nodes = node_of(node).graph->nodes;
    std::erase(nodes, node);
    for (Node* other : nodes) std::erase(other->dependencies, node);
    handles().destroy(node);
    *node = {};
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return api_call(__func__, [&] { output(type) = node_of(node).command->node_type; });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api_call(__func__,
                  [&] { give_nodes(graph_of(graph).nodes, nodes, nullptr, output(count)); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api_call(__func__, [&] {
    NodeList roots = graph_of(graph).nodes;
    std::erase_if(roots, [](const Node* node) { return !node->dependencies.empty(); });
    give_nodes(roots, nodes, nullptr, output(count));
  });
}

cudaError_t CUDA_13_FORM(cudaGraphGetEdges)(cudaGraph_t graph, cudaGraphNode_t* from,
                                            cudaGraphNode_t* to, cudaGraphEdgeData* edges,
                                            size_t* count) {
  return api_call("cudaGraphGetEdges", [&] {
    require((from == nullptr) == (to == nullptr), "only one of the two arrays is null");
    NodeList sources, targets;
    for (Node* node : graph_of(graph).nodes) {
      sources.insert(sources.end(), node->dependencies.begin(), node->dependencies.end());
      targets.resize(sources.size(), node);
    }
    size_t room = output(count);
    give_nodes(sources, from, edges, room);
    give_nodes(targets, to, nullptr, *count);
  });
}

cudaError_t CUDA_13_FORM(cudaGraphNodeGetDependencies)(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                       cudaGraphEdgeData* edges, size_t* count) {
  return api_call("cudaGraphNodeGetDependencies",
                  [&] { give_nodes(node_of(node).dependencies, nodes, edges, output(count)); });
}

cudaError_t CUDA_13_FORM(cudaGraphNodeGetDependentNodes)(cudaGraphNode_t node,
                                                         cudaGraphNode_t* nodes,
                                                         cudaGraphEdgeData* edges, size_t* count) {
  return api_call("cudaGraphNodeGetDependentNodes", [&] {
    NodeList dependents = node_of(node).graph->nodes;
    std::erase_if(dependents, [&](const Node* other) { return !depends_on(*other, node); });
    give_nodes(dependents, nodes, edges, output(count));
  });
}

// Edge data only lets a kernel start early, on later devices, so a full dependency is always right.
cudaError_t CUDA_13_FORM(cudaGraphAddDependencies)(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                   const cudaGraphNode_t* to,
                                                   const cudaGraphEdgeData*, size_t count) {
  return api_call("cudaGraphAddDependencies", [&] {
    for (size_t i = 0; i < count; ++i) {
      nodes_in(graph_of(graph), std::array{(&input(from))[i], (&input(to))[i]}.data(), 2);
      require(!depends_on(*to[i], from[i]), "the graph has that dependency already");
      to[i]->dependencies.push_back(from[i]);
    }
  });
}

cudaError_t CUDA_13_FORM(cudaGraphRemoveDependencies)(cudaGraph_t graph,
                                                      const cudaGraphNode_t* from,
                                                      const cudaGraphNode_t* to,
                                                      const cudaGraphEdgeData*, size_t count) {
  return api_call("cudaGraphRemoveDependencies", [&] {
    for (size_t i = 0; i < count; ++i) {
      Node& node = node_of((&input(to))[i]);
      require(node.graph == graph && std::erase(node.dependencies, (&input(from))[i]) == 1,
              "the graph has no such dependency");
    }
  });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned default_value, unsigned flags) {
  return api_call(__func__, [&] {
    Condition& condition = *graph_of(graph).conditions.emplace_back(&handles().make<Condition>());
    condition = {0, default_value, (flags & cudaGraphCondAssignDefault) != 0};
    output(handle) = address_of(&condition);
  });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return api_call(__func__, [&] {
    const NodeList& nodes = graph_of(graph).nodes;
    std::unordered_map<const Node*, std::size_t> numbers;
    std::ofstream file(&input(path));
    file << "digraph dot {\n";
    for (const Node* node : nodes) {
      file << numbers.emplace(node, numbers.size()).first->second << " [label=\""
           << node->command->name << "\"];\n";
    }
    for (const Node* node : nodes) {
      for (const Node* from : node->dependencies)
        file << numbers[from] << " -> " << numbers[node] << ";\n";
    }
    if (!(file << "}\n" << std::flush))
      fail(cudaErrorOperatingSystem, "the file cannot be written");
  });
}
