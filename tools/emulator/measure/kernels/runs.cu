// Each thread has a run of neighbouring elements to itself, as it would on a CPU.
#include "../measure.cuh"

namespace {

__global__ void fill(float* out, int run) {
  for (int i = 0; i < run; ++i) out[thread_index() * run + i] = static_cast<float>(i);
}

__global__ void running_sums(float* values, int run) {
  float* own = values + thread_index() * run;
  for (int i = 1; i < run; ++i) own[i] += own[i - 1];
}

__global__ void blend(const float* x, const float* y, float* out, int run) {
  const int first = thread_index() * run;
  for (int i = first; i < first + run; ++i) out[i] = 0.25F * x[i] + 0.75F * y[i];
}

}  // namespace

FAMILY(runs) {
  const int n = 1 << 23;
  const Array<float> x(n), y(n), out(n);
  measure("fill", "runs-of-24", [&] { fill<<<256, 256>>>(out, 24); });
  measure("running-sums", "runs-of-40", [&] { running_sums<<<256, 256>>>(out, 40); });
  // With the longer runs, the resident threads' lines overflow the L2 cache.
  for (const int run : {8, 32})
    measure("blend", named("runs-of", run), [&] { blend<<<n / run / 256, 256>>>(x, y, out, run); });
}
