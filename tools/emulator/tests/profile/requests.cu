// Requests to memory other than plain loads and stores. Each kernel is one warp, and makes its
// requests in a loop that ptxas cannot shorten, so that Nsight Compute counts the same ones.
#include <cuda_pipeline.h>
#include <mma.h>

using namespace nvcuda;

constexpr int turns = 100;

template <int Words>
__device__ unsigned* filled_tile() {
  __shared__ __align__(128) unsigned tile[Words];
#pragma unroll 1
  for (int i = threadIdx.x; i < Words; i += 32) tile[i] = i;
  __syncthreads();
  return tile;
}

// Rows of 128 bytes all start in one bank, and rows of 144 in different ones.
template <int Pitch>
__device__ unsigned row_address(unsigned* tile, int turn) {
  return __cvta_generic_to_shared(tile) + threadIdx.x % 16 * Pitch + threadIdx.x / 16 * 16 +
         turn % 4 * 32;
}

template <int Pitch>
__global__ void load_matrices(unsigned* out) {
  unsigned* tile = filled_tile<4 * Pitch>();
  unsigned sum = 0, x[4];
#pragma unroll 1
  for (int turn = 0; turn < turns; ++turn) {
    asm volatile("ldmatrix.sync.aligned.x4.m8n8.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                 : "r"(row_address<Pitch>(tile, turn)));
    sum += x[0] + x[1] + x[2] + x[3];
  }
  out[threadIdx.x] = sum;
}

template <int Pitch>
__global__ void store_matrices(unsigned* out) {
  unsigned* tile = filled_tile<4 * Pitch>();
#pragma unroll 1
  for (int turn = 0; turn < turns; ++turn) {
    asm volatile("stmatrix.sync.aligned.x4.m8n8.shared.b16 [%0], {%1,%1,%1,%1};"
                 :
                 : "r"(row_address<Pitch>(tile, turn)), "r"(turn)
                 : "memory");
    __syncwarp();
  }
  out[threadIdx.x] = tile[threadIdx.x];
}

template <int Pitch>
__device__ void multiply_tiles(const half* tiles, float* out) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
  wmma::fill_fragment(c, 0);
#pragma unroll 1
  for (int turn = 0; turn < turns; ++turn) {
    wmma::load_matrix_sync(a, tiles + turn % 4 * 16, Pitch / 2);
    wmma::load_matrix_sync(b, tiles + (turn + 1) % 4 * 16, Pitch / 2);
    wmma::mma_sync(c, a, b, c);
  }
  wmma::store_matrix_sync(out, c, 16, wmma::mem_row_major);
}

template <int Pitch>
__global__ void wmma_from_shared(float* out) {
  multiply_tiles<Pitch>(reinterpret_cast<half*>(filled_tile<4 * Pitch>()), out);
}

__global__ void wmma_from_global(const half* in, float* out) { multiply_tiles<128>(in, out); }

template <int Bytes, int Stride>
__global__ void copy_asynchronously(const char* in, unsigned* out) {
  __shared__ __align__(128) unsigned char tile[32 * Bytes];
#pragma unroll 1
  for (int turn = 0; turn < turns; ++turn) {
    __pipeline_memcpy_async(tile + threadIdx.x * Bytes, in + threadIdx.x * Stride + turn * 128,
                            Bytes);
    __pipeline_commit();
    __pipeline_wait_prior(0);
  }
  out[threadIdx.x] = tile[threadIdx.x * Bytes];
}

template <int Stride>
__global__ void shared_atomics(unsigned* out) {
  unsigned* tile = filled_tile<1024>();
#pragma unroll 1
  for (int turn = 0; turn < turns; ++turn) atomicAdd(&tile[threadIdx.x * Stride], turn);
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x];
}

__constant__ unsigned table[1024];

template <int Addresses>
__global__ void constant_reads(unsigned* out) {
  unsigned sum = 0;
#pragma unroll 1
  for (int turn = 0; turn < turns; ++turn) sum += table[threadIdx.x % Addresses * 2 + turn];
  out[threadIdx.x] = sum;
}

int main() {
  char* in = nullptr;
  unsigned* out = nullptr;
  cudaMalloc(&in, 1 << 16);
  cudaMalloc(&out, 1024);
  cudaMemset(in, 0, 1 << 16);
  auto* products = reinterpret_cast<float*>(out);
  load_matrices<128><<<1, 32>>>(out);
  load_matrices<144><<<1, 32>>>(out);
  store_matrices<128><<<1, 32>>>(out);
  store_matrices<144><<<1, 32>>>(out);
  wmma_from_shared<128><<<1, 32>>>(products);
  wmma_from_shared<144><<<1, 32>>>(products);
  wmma_from_global<<<1, 32>>>(reinterpret_cast<half*>(in), products);
  copy_asynchronously<4, 4><<<1, 32>>>(in, out);
  copy_asynchronously<16, 16><<<1, 32>>>(in, out);
  copy_asynchronously<16, 128><<<1, 32>>>(in, out);
  shared_atomics<1><<<1, 32>>>(out);
  shared_atomics<8><<<1, 32>>>(out);
  shared_atomics<32><<<1, 32>>>(out);
  constant_reads<4><<<1, 32>>>(out);
  constant_reads<32><<<1, 32>>>(out);
  cudaFree(in);
  cudaFree(out);
  return cudaGetLastError();
}
