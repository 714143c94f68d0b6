// Uses the feature that its argument names. The emulator must stop there, and name it.
#include <cstring>

__global__ void __cluster_dims__(2) in_clusters() {}

__global__ void cluster_barrier() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;"); }

__global__ void other_blocks_memory() {
  asm volatile("{ .reg .u32 a; mapa.shared::cluster.u32 a, 0, 1; }");
}

__global__ void warp_group() { asm volatile("wgmma.fence.sync.aligned;"); }

__global__ void tensor_map() {
  asm volatile("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%0, {0}], [%1];" ::"l"(0L),
               "r"(0));
}

int main(int, char** argv) {
  const auto is = [&](const char* name) { return std::strcmp(argv[1], name) == 0; };
  if (is("thread block clusters")) in_clusters<<<2, 128>>>();
  if (is("barrier.cluster")) cluster_barrier<<<1, 128>>>();
  if (is("mapa")) other_blocks_memory<<<1, 128>>>();
  if (is("wgmma")) warp_group<<<1, 128>>>();
  if (is("cp.async.bulk.tensor")) tensor_map<<<1, 128>>>();
  return cudaDeviceSynchronize();
}
