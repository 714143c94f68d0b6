#include "../measure.cuh"

namespace {

template <class Step>
__global__ void iterate(const float* in, float* out, int steps, Step step) {
  float x = in[thread_index()];
  for (int i = 0; i < steps; ++i) x = step(x, i);
  out[thread_index()] = x;
}

template <bool is_quick>
__global__ void attract(const float4* bodies, float4* forces, int n) {
  const float4 own = bodies[thread_index()];
  float4 force{};
  for (int j = 0; j < n; ++j) {
    const float4 other = bodies[j];
    const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
    const float squared = dx * dx + dy * dy + dz * dz + 0.01F;
    const float inverse = is_quick ? rsqrtf(squared) : 1 / sqrtf(squared);
    const float pull = other.w * inverse * inverse * inverse;
    force = {force.x + dx * pull, force.y + dy * pull, force.z + dz * pull};
  }
  forces[thread_index()] = force;
}

__global__ void hash(unsigned* out, unsigned rounds, unsigned modulus) {
  unsigned x = thread_index();
  for (unsigned i = 0; i < rounds; ++i) {
    x = (x ^ x >> 15) * 0x2c1b3c6d + i;
    x = modulus != 0 ? x % modulus : x ^ x << 7;
  }
  out[thread_index()] = x;
}

}  // namespace

FAMILY(arithmetic) {
  const int n = 1 << 19;
  const auto in = fractions(n);
  const Array<float> out(n);
  const auto repeated = [&](const char* problem, const char* method, int steps, auto step) {
    measure(problem, method, [&] { iterate<<<n / 256, 256>>>(in, out, steps, step); });
  };
  repeated("logistic", "floats", 256, [] __device__(float x, int) { return 3.7F * x * (1 - x); });
  repeated("logistic", "double-constants", 256,
           [] __device__(float x, int) -> float { return 3.7 * x * (1.0 - x); });
  repeated("fraction", "divided", 64, [] __device__(float x, int i) { return (i + 1) / (x + 1); });
  repeated("fraction", "fast", 64,
           [] __device__(float x, int i) { return __fdividef(i + 1, x + 1); });
  repeated("waves", "precise", 32,
           [] __device__(float x, int) { return sinf(3 * x) + logf(x * x + 1); });
  repeated("waves", "fast", 32,
           [] __device__(float x, int) { return __sinf(3 * x) + __logf(x * x + 1); });
  repeated("power", "powf", 16, [] __device__(float x, int) { return powf(x + 0.5F, 0.4F); });
  repeated("power", "doubles", 16,
           [] __device__(float x, int) -> float { return sqrt(exp(x * 0.1) / (x + 2.0)); });
  measure("bodies", "sqrt",
          [&] { attract<false><<<32, 128>>>(in.as<float4>(), out.as<float4>(), 4096); });
  measure("bodies", "rsqrt",
          [&] { attract<true><<<32, 128>>>(in.as<float4>(), out.as<float4>(), 4096); });
  measure("hash", "shifts", [&] { hash<<<n / 256, 256>>>(out.as<unsigned>(), 100, 0); });
  measure("hash", "remainders",
          [&] { hash<<<n / 256, 256>>>(out.as<unsigned>(), 100, 1000000007); });
}
