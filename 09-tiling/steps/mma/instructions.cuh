// The PTX instructions that `mma` is made of. They need compute capability 8.0.
#pragma once

#include <cuda_fp16.h>

namespace with_mma {

// These instructions take a place in shared memory as a 32-bit address.
__device__ inline unsigned shared_address(const void* pointer) {
  return __cvta_generic_to_shared(pointer);
}

// excerpt: copies
// Starts to copy 16 bytes from global to shared memory, or to write zeros if they do not exist.
__device__ inline void start_copy(unsigned to, const void* from, bool exists) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
               :
               : "r"(to), "l"(from), "r"(exists ? 16 : 0)
               : "memory");
}

// Makes a group of the copies that this thread has started since the last call.
__device__ inline void close_group() { asm volatile("cp.async.commit_group;" : : : "memory"); }

// Waits for all this thread's groups but the newest `pending`.
template <int pending>
__device__ void wait_for_groups() {
  asm volatile("cp.async.wait_group %0;" : : "n"(pending) : "memory");
}
// end excerpt

// 16 x 16 halves, spread over a warp as four quarters of 8 x 8: the top left, bottom left, top
// right and bottom right. Each lane has two halves of each quarter.
struct Fragment {
  unsigned quarters[4];
};

// Lanes 0 to 15 give the addresses of the rows' left chunks, and lanes 16 to 31 of their right
// ones.
__device__ inline Fragment load_a(unsigned address) {
  Fragment f;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(f.quarters[0]), "=r"(f.quarters[1]), "=r"(f.quarters[2]), "=r"(f.quarters[3])
               : "r"(address)
               : "memory");
  return f;
}

// The same, but each lane gets neighbours in a column, as the tensor cores want them of b.
__device__ inline Fragment load_b(unsigned address) {
  Fragment f;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(f.quarters[0]), "=r"(f.quarters[1]), "=r"(f.quarters[2]), "=r"(f.quarters[3])
               : "r"(address)
               : "memory");
  return f;
}

// Adds a times the left (0) or right (1) side of b to 16 x 8 sums. A lane's first two sums are in
// row lane / 4, from column lane % 4 * 2. Its other two are 8 rows below those.
__device__ inline void multiply_add(float (&sums)[4], const Fragment& a, const Fragment& b,
                                    int side) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a.quarters[0]), "r"(a.quarters[1]), "r"(a.quarters[2]), "r"(a.quarters[3]),
        "r"(b.quarters[2 * side]), "r"(b.quarters[2 * side + 1]));
}

}  // namespace with_mma
