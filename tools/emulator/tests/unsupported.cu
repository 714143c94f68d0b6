// The emulator has no graphs, so this must fail to link.
int main() {
  cudaGraph_t graph = nullptr;
  return cudaGraphCreate(&graph, 0);
}
