// The L2 cache and DRAM. A warp makes `requests` accesses, with its lanes some bytes apart, and the
// warps together sweep a buffer again and again.
#include "calibration.cuh"

namespace {

enum Access { load, load_four, store, add, add_integer };

struct Sweep {
  unsigned bytes;  // of the buffer: a power of two, unless the sweep is in order
  unsigned lane_stride;
  unsigned requests;
  bool is_random = false;
};

template <Access access, int in_flight>
__global__ void sweep(char* buffer, Sweep given, float* out) {
  const unsigned step = thread_count() * given.lane_stride % given.bytes;
  unsigned next = thread_index() * given.lane_stride % given.bytes;
  float sum = 0;
#pragma unroll 1
  for (unsigned turn = 0; turn < given.requests; turn += in_flight) {
#pragma unroll
    for (int i = 0; i < in_flight; ++i) {
      const unsigned mixed = next / 128 * 2654435761U;
      auto* place = reinterpret_cast<float*>(
          buffer + (given.is_random ? (mixed ^ mixed >> 15) * 128 & (given.bytes - 1) : next));
      next += next + step >= given.bytes ? step - given.bytes : step;
      if (access == load) sum += __ldcg(place);
      if (access == load_four) {
        const float4 four = __ldcg(reinterpret_cast<float4*>(place));
        sum += four.x + four.y + four.z + four.w;
      }
      if (access == store) *place = sum;
      if (access == add) atomicAdd(place, 1.0F);
      if (access == add_integer) atomicAdd(reinterpret_cast<unsigned*>(place), turn);
    }
  }
  if (sum != 0) *out = sum;
}

__global__ void copy(const float4* in, float4* out) { out[thread_index()] = in[thread_index()]; }

template <bool is_atomic>
__global__ void chase(unsigned* zeros, unsigned words, unsigned* out) {
  unsigned at = 0;
#pragma unroll 16
  for (int turn = 0; turn < 4096; ++turn)
    at = (at + (is_atomic ? atomicAdd(&zeros[at], 0) : __ldcg(&zeros[at])) + 1056) & (words - 1);
  *out = at;
}

// Each thread has two rows of its own, and comes back to each line for every word in it.
__global__ void walk_along_rows(const float* rows, float* out) {
  const float *first = rows + thread_index() * 64, *second = first + thread_count() * 64;
  float sum = 0;
#pragma unroll 1
  for (int column = 0; column < 64; ++column)
    sum += __ldcg(first + column) + __ldcg(second + column);
  if (sum != 0) *out = sum;
}

__global__ void add_by_one_lane(float* total, int requests) {
  for (int turn = 0; threadIdx.x % 32 == 0 && turn < requests; ++turn) atomicAdd(total, 1.0F);
}

__global__ void store_and_fence(volatile float* out) {
  for (int turn = 0; turn < 1024; ++turn) {
    *out = 0;
    __threadfence();
  }
}

}  // namespace

FAMILY(memory) {
  constexpr unsigned mib = 1 << 20, small = 2 * mib, large = 1024 * mib;
  const Array<char> buffer(large);
  const Array<float> out(1);
  const int all = multiprocessors();
  // All these have 1024 blocks of 256 threads, unless they say otherwise.
  const auto run = [&](const char* problem, const std::string& method, auto kernel, Sweep given,
                       int blocks = 1024, int threads = 256) {
    measure(problem, method, [&] { kernel<<<blocks, threads>>>(buffer, given, out); });
  };
  run("l2", "read-lines", sweep<load_four, 8>, {small, 16, 256});
  run("l2", "read-sectors", sweep<load, 8>, {small, 128, 128, true});
  run("l2", "read-by-one-block", sweep<load_four, 8>, {small, 16, 1024}, 1, 1024);
  run("l2", "read-sectors-by-one-block", sweep<load, 8>, {small, 128, 1024, true}, 1, 1024);
  run("l2", "write-by-one-block", sweep<store, 8>, {small, 4, 4096}, 1, 1024);
  run("l2", "write-words-by-one-block", sweep<store, 8>, {small, 128, 1024, true}, 1, 1024);
  run("l2", "write-lines", sweep<store, 8>, {small, 4, 1024});
  run("l2", "write-words", sweep<store, 8>, {small, 128, 128, true});
  run("l2", "write-word-in-each-sector", sweep<store, 8>, {small, 32, 128});
  run("l2", "add-lines", sweep<add, 8>, {small, 4, 256});
  run("l2", "add-words", sweep<add, 8>, {small, 128, 64, true});
  run("one-line", "add-line", sweep<add, 8>, {128, 4, 8});
  run("one-line", "add-word", sweep<add, 8>, {4, 4, 8});
  run("one-line", "add-integer-word", sweep<add_integer, 8>, {4, 4, 8});
  run("one-line", "add-eight-lines", sweep<add, 8>, {1024, 4, 8});
  measure("one-line", "add-by-one-lane", [&] { add_by_one_lane<<<1024, 256>>>(out, 8); });

  run("dram", "read-lines", sweep<load, 8>, {large, 4, 1024});
  run("dram", "read-sector-in-each-line", sweep<load, 8>, {large, 128, 32});
  run("dram", "read-random-sectors", sweep<load, 8>, {large, 128, 32, true});
  run("dram", "write-lines", sweep<store, 8>, {large, 4, 1024});
  run("dram", "write-word-in-each-sector", sweep<store, 8>, {large, 32, 128});
  run("dram", "write-random-words", sweep<store, 8>, {large, 128, 32, true});
  for (const int size : {8, 512}) {
    measure("dram", named("copy", size), [&] {
      copy<<<size * mib / 16 / 256, 256>>>(buffer.as<float4>(), buffer.as<float4>() + large / 32);
    });
  }
  for (const int in_flight : {1, 2, 4}) {
    run("knee", named("in-flight", in_flight),
        in_flight == 1   ? sweep<load, 1>
        : in_flight == 2 ? sweep<load, 2>
                         : sweep<load, 4>,
        {large, 4, 1024}, all, 1024);
  }
  // One warp on each multiprocessor, which waits for the slowest of its loads.
  for (const int in_flight : {1, 8}) {
    const auto kernel = in_flight == 1 ? sweep<load, 1> : sweep<load, 8>;
    run("dram", named("turns-of", in_flight), kernel, {large, 4, 1024U * in_flight}, all, 32);
    run("l2", named("turns-of", in_flight), kernel, {small, 4, 16384U * in_flight}, all, 32);
  }
  for (unsigned size = 2; size <= 96; size += 2) {
    run("capacity", named("read", size), sweep<load, 8>, {size * mib, 4, 2048});
  }
  for (const unsigned size : {16, 32, 48, 64})
    run("capacity", named("write-once", size), sweep<store, 8>, {size * mib, 4, size});
  measure("capacity", "walk", [&] { walk_along_rows<<<6 * all, 256>>>(buffer.as<float>(), out); });

  cudaMemset(buffer, 0, large);
  unsigned *zeros = buffer.as<unsigned>(), *result = out.as<unsigned>();
  measure("l2", "latency", [&] { chase<false><<<1, 1>>>(zeros, 1 << 10, result); });
  measure("l2", "atomic-latency", [&] { chase<true><<<1, 1>>>(zeros, 1 << 10, result); });
  measure("l2", "fence", [&] { store_and_fence<<<1, 1>>>(out); });
}
