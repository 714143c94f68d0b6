#include "../measure.cuh"

namespace {

template <class Real>
__global__ void price_options(const float* spots, float* prices) {
  const Real spot = 50 + 100 * spots[thread_index()],
             spread = Real(0.3) * sqrt(Real(1) + spots[thread_index()]);
  const Real d = log(spot / 100) / spread + spread / 2;
  prices[thread_index()] = spot * normcdf(d) - 100 * exp(-spread / 10) * normcdf(d - spread);
}

__global__ void throw_darts(unsigned* hits, int darts) {
  unsigned long long state = thread_index();
  unsigned own = 0;
  for (int i = 0; i < darts; ++i) {
    state = state * 6364136223846793005 + 1;
    const float x = static_cast<unsigned>(state >> 40) * 0x1p-24F,
                y = static_cast<unsigned>(state >> 16 & 0xffffff) * 0x1p-24F;
    own += x * x + y * y < 1;
  }
  atomicAdd(hits, own);
}

template <bool in_shared>
__global__ void nearest_centres(const float* points, const float* centres, int* nearest) {
  constexpr int count = 32, depth = 8;
  __shared__ float own[count * depth];
  if (in_shared) {
    own[threadIdx.x] = centres[threadIdx.x];
    __syncthreads();
  }
  float least = INFINITY;
  for (int centre = 0; centre < count; ++centre) {
    float distance = 0;
    for (int i = 0; i < depth; ++i) {
      const float gap = points[i * thread_count() + thread_index()] -
                        (in_shared ? own : centres)[centre * depth + i];
      distance += gap * gap;
    }
    if (distance < least) least = distance, nearest[thread_index()] = centre;
  }
}

__global__ void life(const unsigned char* in, unsigned char* out, int side) {
  const int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  int count = 0;
  for (int i = 0; i < 9; ++i)
    count += in[(y + i / 3 - 1 + side) % side * side + (x + i % 3 - 1 + side) % side] & 1;
  out[y * side + x] = count == 3 || (count == 4 && (in[y * side + x] & 1) != 0);
}

__global__ void shorten_paths(const float* in, float* out, int n, int via) {
  const int i = blockIdx.y, j = thread_index();
  out[i * n + j] = fminf(in[i * n + j], in[i * n + via] + in[via * n + j]);
}

__global__ void butterflies(const float2* in, float2* out, int half) {
  const int i = thread_index(), k = i % half;
  const float2 a = in[i], b = in[i + thread_count()];
  float sine, cosine;
  sincospif(-1.0F * k / half, &sine, &cosine);
  const float2 turned{b.x * cosine - b.y * sine, b.x * sine + b.y * cosine};
  out[2 * i - k] = {a.x + turned.x, a.y + turned.y};
  out[2 * i - k + half] = {a.x - turned.x, a.y - turned.y};
}

__global__ void visit_neighbours(const int* edges, const int* levels, int* next, int degree) {
  if (levels[thread_index()] % 4 != 0) return;
  for (int i = 0; i < degree; ++i)
    atomicMin(&next[edges[thread_index() * degree + i]], levels[thread_index()] + 1);
}

template <bool by_vote>
__global__ void count_above(const float* in, int* count, int n) {
  __shared__ int own;
  if (threadIdx.x == 0) own = 0;
  __syncthreads();
  for (int i = thread_index(); i < n; i += thread_count()) {
    const int found = by_vote ? __popc(__ballot_sync(~0U, in[i] > 0.5F)) : in[i] > 0.5F;
    if (by_vote ? threadIdx.x % 32 == 0 : found != 0) atomicAdd(&own, found);
  }
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(count, own);
}

__constant__ float taps[64];

template <bool is_skewed>
__global__ void filter(const float* in, float* out) {
  float sum = 0;
  for (int i = 0; i < 64; ++i)
    sum += taps[is_skewed ? (i + threadIdx.x) % 64 : i] * in[thread_index() + i];
  out[thread_index()] = sum;
}

__global__ void solve_tridiagonal(float* diagonal, float* right, int length, int along,
                                  int across) {
  float *d = diagonal + thread_index() * across, *r = right + thread_index() * across;
  for (int i = along; i < length * along; i += along) {
    const float factor = 0.1F / (d[i - along] + 1);
    d[i] += factor;
    r[i] += factor * r[i - along];
  }
}

}  // namespace

FAMILY(science) {
  const int n = 1 << 22, vertices = 1 << 18;
  const auto a = fractions(n), b = fractions(n);
  const Array<float> out(n);
  const Array<int> edges(8 * vertices, [](std::size_t) { return random_bits() % vertices; });
  measure("options", "floats", [&] { price_options<float><<<n / 4 / 128, 128>>>(a, out); });
  measure("options", "doubles", [&] { price_options<double><<<n / 4 / 128, 128>>>(a, out); });
  measure("darts", "many-threads", [&] { throw_darts<<<512, 256>>>(out.as<unsigned>(), 128); });
  measure("darts", "one-block", [&] { throw_darts<<<1, 256>>>(out.as<unsigned>(), 65536); });
  measure("centres", "global", [&] { nearest_centres<false><<<1024, 256>>>(a, b, out.as<int>()); });
  measure("centres", "shared", [&] { nearest_centres<true><<<1024, 256>>>(a, b, out.as<int>()); });
  measure("life", "bytes", [&] {
    life<<<dim3(48, 192), dim3(32, 8)>>>(a.as<unsigned char>(), out.as<unsigned char>(), 1536);
  });
  measure("paths", "one-step", [&] { shorten_paths<<<dim3(2, 2048), 1024>>>(a, out, 2048, 7); });
  for (const int half : {1, 4096}) {
    measure("fft", named("span", half),
            [&] { butterflies<<<n / 4 / 256, 256>>>(a.as<float2>(), out.as<float2>(), half); });
  }
  measure("graph", "frontier",
          [&] { visit_neighbours<<<vertices / 256, 256>>>(edges, edges, out.as<int>(), 8); });
  measure("count", "shared-atomics",
          [&] { count_above<false><<<528, 256>>>(a, out.as<int>(), n); });
  measure("count", "votes", [&] { count_above<true><<<528, 256>>>(a, out.as<int>(), n); });
  measure("filter", "one-tap", [&] { filter<false><<<1024, 256>>>(a, out); });
  measure("filter", "skewed-taps", [&] { filter<true><<<1024, 256>>>(a, out); });
  measure("tridiagonal", "interleaved",
          [&] { solve_tridiagonal<<<128, 128>>>(a, b, 128, 16384, 1); });
  measure("tridiagonal", "one-after-another",
          [&] { solve_tridiagonal<<<128, 128>>>(a, b, 128, 1, 128); });
}
