#include "common/grid.hpp"
#include "common/owners.hpp"
#include "common/thread.cuh"

struct Node {
  int value;
  Node* next;
};

Node* make_nodes(std::size_t n) {
  Node* nodes = nullptr;
  CUDA_CHECK(cudaMallocManaged(&nodes, n * sizeof(Node)));
  return nodes;
}

__global__ void walk_lists(Node* const* heads, std::size_t count, int* totals) {
  const std::size_t i = lab::thread_index();
  if (i >= count) return;
  int total = 0;
  for (const Node* node = heads[i]; node != nullptr; node = node->next) total += node->value;
  totals[i] = total;
}

void total_lists(Node* const* heads, std::size_t count, int* totals) {
  if (count == 0) return;
  const auto device_heads = lab::device_array<Node*>(count);
  const auto device_totals = lab::device_array<int>(count);
  CUDA_CHECK(cudaMemcpy(device_heads.get(), heads, count * sizeof(Node*), cudaMemcpyHostToDevice));
  walk_lists<<<lab::ceil_div(count, 128), 128>>>(device_heads.get(), count, device_totals.get());
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(totals, device_totals.get(), count * sizeof(int), cudaMemcpyDeviceToHost));
}
