#include "../measure.cuh"

namespace {

template <class Real>
__global__ void mandelbrot(int* out, int n) {
  const int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  const Real cx = Real(3) * x / n - 2, cy = Real(3) * y / n - Real(1.5);
  Real re = 0, im = 0;
  int steps = 0;
  for (; steps < 300 && re * re + im * im < 4; ++steps) {
    const Real next = re * re - im * im + cx;
    im = 2 * re * im + cy;
    re = next;
  }
  out[y * n + x] = steps;
}

__global__ void collatz(int* out) {
  int steps = 0;
  for (unsigned long long x = thread_index() + 1; x != 1; ++steps)
    x = x % 2 == 0 ? x / 2 : 3 * x + 1;
  out[thread_index()] = steps;
}

__global__ void four_ways(float* values, int together) {
  float x = values[thread_index()];
  const int way = thread_index() / together % 4;
  if (way == 0) {
    for (int i = 0; i < 200; ++i) x = x * 0.5F + 1;
  } else if (way == 1) {
    for (int i = 0; i < 100; ++i) x = x * x * 0.2F - 0.7F;
  } else if (way == 2) {
    for (int i = 0; i < 100; ++i) x = fabsf(x - 0.3F) * 0.9F;
  } else {
    for (int i = 0; i < 100; ++i) x = fminf(x * 1.1F + i, 50);
  }
  values[thread_index()] = x;
}

__global__ void search(const float* sorted, int n, const float* keys, int* places) {
  const float key = keys[thread_index()];
  int low = 0;
  for (int high = n; low < high;) {
    const int middle = (low + high) / 2;
    if (sorted[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  places[thread_index()] = low;
}

__global__ void medians(const float* in, float* out, int count) {
  float sorted[32];
  for (int i = 0; i < count; ++i) {
    const float value = in[i * thread_count() + thread_index()];
    int place = i;
    for (; place > 0 && sorted[place - 1] > value; --place) sorted[place] = sorted[place - 1];
    sorted[place] = value;
  }
  out[thread_index()] = sorted[count / 2];
}

__global__ void bitonic(const float* in, float* out) {
  __shared__ float keys[512];
  const unsigned t = threadIdx.x;
  keys[t] = in[thread_index()];
  __syncthreads();
  for (unsigned size = 2; size <= 512; size *= 2) {
    for (unsigned distance = size / 2; distance > 0; distance /= 2) {
      const unsigned other = t ^ distance;
      if (other > t && (keys[t] > keys[other]) == ((t & size) == 0)) {
        const float kept = keys[t];
        keys[t] = keys[other];
        keys[other] = kept;
      }
      __syncthreads();
    }
  }
  out[thread_index()] = keys[t];
}

__global__ void running_total(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i) out[i] = sum += in[i];
}

}  // namespace

FAMILY(branches) {
  const int n = 1 << 20;
  const auto in = fractions(n);
  const Array<float> out(n), sorted(n, [](std::size_t i) { return static_cast<float>(i) / n; });
  int* const counts = out.as<int>();
  measure("mandelbrot", "floats",
          [&] { mandelbrot<float><<<dim3(64, 64), dim3(16, 16)>>>(counts, 1024); });
  measure("mandelbrot", "doubles",
          [&] { mandelbrot<double><<<dim3(64, 64), dim3(16, 16)>>>(counts, 1024); });
  measure("collatz", "plain", [&] { collatz<<<1024, 256>>>(counts); });
  measure("search", "random-keys", [&] { search<<<n / 1024, 256>>>(sorted, n, in, counts); });
  measure("search", "sorted-keys", [&] { search<<<n / 1024, 256>>>(sorted, n, sorted, counts); });
  measure("medians", "local-array", [&] { medians<<<256, 128>>>(in, out, 25); });
  measure("sort", "bitonic", [&] { bitonic<<<n / 1024, 512>>>(in, out); });
  measure("total", "one-thread", [&] { running_total<<<1, 1>>>(in, out, 1 << 16); });
  measure("four-ways", "by-lane", [&] { four_ways<<<n / 256, 256>>>(in, 1); });
  measure("four-ways", "by-warp", [&] { four_ways<<<n / 256, 256>>>(in, 32); });
}
