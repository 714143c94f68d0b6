#include "../measure.cuh"

namespace {

template <class T>
__global__ void copy(const T* in, T* out, int n) {
  const int i = thread_index();
  if (i < n) out[i] = in[i];
}

__global__ void copy_in_a_loop(const float* in, float* out, int n) {
  for (int i = thread_index(); i < n; i += thread_count()) out[i] = in[i];
}

__global__ void copy_in_chunks(const float* in, float* out, int chunk) {
  const int first = thread_index() * chunk;
  for (int i = first; i < first + chunk; ++i) out[i] = in[i];
}

__global__ void take_every(const float* in, float* out, int stride) {
  out[thread_index()] = in[thread_index() * stride];
}
__global__ void put_every(const float* in, float* out, int stride) {
  out[thread_index() * stride] = in[thread_index()];
}
__global__ void gather(const float* in, const int* places, float* out) {
  out[thread_index()] = in[places[thread_index()]];
}
__global__ void scatter(const float* in, const int* places, float* out) {
  out[places[thread_index()]] = in[thread_index()];
}

struct Particle {
  float x, y, z, vx, vy, vz;
};

__global__ void move_structs(Particle* particles, float dt) {
  Particle& p = particles[thread_index()];
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;
}

__global__ void move_arrays(float* fields, int n, float dt) {
  for (int axis = 0; axis < 3; ++axis)
    fields[axis * n + thread_index()] += fields[(axis + 3) * n + thread_index()] * dt;
}

}  // namespace

FAMILY(copies) {
  const int most = 1 << 24;
  const auto in = fractions(most);
  const Array<float> out(most);
  for (const int n : {1 << 18, most}) {
    const std::string problem = named("copy", n);
    measure(problem, "floats", [&] { copy<float><<<n / 256, 256>>>(in, out, n); });
    measure(problem, "float4s",
            [&] { copy<<<n / 1024, 256>>>(in.as<float4>(), out.as<float4>(), n / 4); });
    measure(problem, "blocks-of-32", [&] { copy<float><<<n / 32, 32>>>(in, out, n); });
    measure(problem, "few-blocks", [&] { copy_in_a_loop<<<40, 256>>>(in, out, n); });
    measure(problem, "chunks", [&] { copy_in_chunks<<<n / 16 / 128, 128>>>(in, out, 16); });
  }
  const int n = 1 << 20;
  measure("bytes", "one-each",
          [&] { copy<<<8 * n / 256, 256>>>(in.as<char>(), out.as<char>(), 8 * n); });
  for (const int stride : {2, 16}) {
    measure("stride", named("read", stride),
            [&] { take_every<<<n / 256, 256>>>(in, out, stride); });
    measure("stride", named("write", stride),
            [&] { put_every<<<n / 256, 256>>>(in, out, stride); });
  }
  const Array<int> places(2 * n, [](unsigned i) {
    return (i * 2654435761U ^ i * 2654435761U % (2 * n) >> 9) % (2 * n);
  });
  measure("permute", "gather", [&] { gather<<<2 * n / 256, 256>>>(in, places, out); });
  measure("permute", "scatter", [&] { scatter<<<2 * n / 256, 256>>>(in, places, out); });
  measure("particles", "structs",
          [&] { move_structs<<<2 * n / 256, 256>>>(in.as<Particle>(), 0.5F); });
  measure("particles", "arrays", [&] { move_arrays<<<2 * n / 256, 256>>>(in, 2 * n, 0.5F); });
}
