// Linked lists on the device. The caller builds `count` lists on the host, out of the nodes that
// make_nodes gives it. Add up each list into totals[i], with a thread for each list.
//
// `heads` and `totals` are ordinary host arrays. A null head is an empty list.
#include "common/grid.hpp"
#include "common/owners.hpp"
#include "common/thread.cuh"

struct Node {
  int value;
  Node* next;
};

// Room for n nodes, at least 1, which the caller frees with cudaFree.
Node* make_nodes(std::size_t n) {
  // TODO: from which allocator, if `next` is to mean the same on both sides?
  return nullptr;
}

void total_lists(Node* const* heads, std::size_t count, int* totals) {
  // TODO: and its kernel.
}
