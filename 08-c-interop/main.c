/* A C program that computes on the GPU, through a library. It includes no CUDA header, and the C
 * compiler compiles and links it. To build and run it, from this folder:
 *
 *   nvcc -std=c++20 -O2 -arch=native -c library/engine.cu library/vecops.cpp
 *   gcc -std=c99 -O2 -c main.c
 *   cuda=$(dirname "$(realpath "$(command -v nvcc)")")/..
 *   libraries="-lcudart_static -lstdc++ -lm -ldl -lrt -lpthread"
 *   gcc main.o engine.o vecops.o -L "$cuda/lib64" -L "$cuda/lib" $libraries -o main
 *   ./main [n]
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "steps/1_one_shot.h"
#include "steps/2_handle.h"
#include "steps/3_resident.h"
#include "steps/4_fused.h"

/* The input is small whole numbers. Then nothing is rounded, and every result must be exact. */
static const int a = 3;
static int x_at(size_t i) { return (int)(1 + i % 101); }
static int y_at(size_t i) { return (int)(1 + i % 103); }

static void make_input(size_t n, float* x, float* y) {
  for (size_t i = 0; i < n; ++i) {
    x[i] = (float)x_at(i);
    y[i] = (float)y_at(i);
  }
}

/* The reference is the same work in integers. */
static bool is_right(const char* step, size_t n, const float* y, double dot) {
  long long expected_dot = 0;
  for (size_t i = 0; i < n; ++i) {
    const int expected = a * x_at(i) + y_at(i);
    if (y[i] != (float)expected) {
      printf("%s: first wrong at index %zu: expected %d, got %.9g\n", step, i, expected, y[i]);
      return false;
    }
    expected_dot += (long long)x_at(i) * expected;
  }
  if (dot != (double)expected_dot) {
    printf("%s: expected a dot product of %lld, got %.17g\n", step, expected_dot, dot);
    return false;
  }
  printf("%-9s right: the dot product is %.0f\n", step, dot);
  return true;
}

/* C has no exceptions, so every call returns a status. The library only reports a failure; to exit
 * is the program's decision. Status 77 means that there is no GPU. */
/* excerpt: check */
static void check(vecops_status status) {
  if (status == VECOPS_OK) return;
  fprintf(stderr, "%s\n", vecops_last_error());
  exit(status == VECOPS_NO_DEVICE ? 77 : 1);
}
/* end excerpt */

/* Each step ends by waiting for its dot product, so its time is that since the last lap. */
static double lap_ms(vecops_handle* handle) {
  double ms = 0;
  check(vecops_lap(handle, &ms));
  return ms;
}

static size_t size_argument(int argc, char** argv) {
  if (argc < 2) return 100000;
  char* end = NULL;
  const double n = strtod(argv[1], &end);
  if (argc == 2 && *end == '\0' && n >= 1 && n <= 1e9 && n == (double)(size_t)n) return (size_t)n;
  fputs("the only argument is a size: a whole number from 1 to 1000000000\n", stderr);
  exit(2);
}

int main(int argc, char** argv) {
  const size_t n = size_argument(argc, argv);

  /* The arrays are in ordinary host memory. The library allocates on the device, and copies. */
  float* x = malloc(2 * n * sizeof(float));
  if (x == NULL) {
    fputs("out of memory\n", stderr);
    return 1;
  }
  float* y = x + n;
  double dot = 0;
  /* excerpt: create */
  vecops_handle* handle = NULL;
  check(vecops_create(&handle));
  /* end excerpt */

  /* Run each step, and check it. */
  make_input(n, x, y);
  check(run_one_shot(n, (float)a, x, y, &dot));
  bool right = is_right("one-shot", n, y, dot);

  make_input(n, x, y);
  dot = 0;
  check(run_with_handle(handle, n, (float)a, x, y, &dot));
  right = is_right("handle", n, y, dot) && right;

  /* The last two steps need arrays on the device. The program chooses when to copy them. */
  /* excerpt: resident */
  vecops_array* device_x = NULL;
  vecops_array* device_y = NULL;
  check(vecops_array_create(handle, n, &device_x));
  check(vecops_array_create(handle, n, &device_y));
  make_input(n, x, y);
  dot = 0;
  check(vecops_array_upload(device_x, n, x));
  check(vecops_array_upload(device_y, n, y));
  check(run_resident((float)a, device_x, device_y, &dot));
  check(vecops_array_download(device_y, n, y));
  /* end excerpt */
  right = is_right("resident", n, y, dot) && right;

  make_input(n, x, y);
  dot = 0;
  check(vecops_array_upload(device_y, n, y));
  check(run_fused((float)a, device_x, device_y, &dot));
  check(vecops_array_download(device_y, n, y));
  right = is_right("fused", n, y, dot) && right;

  /* Time a second run of each. By now the handle has its buffers. */
  if (right) {
    lap_ms(handle);
    check(run_one_shot(n, (float)a, x, y, &dot));
    const double one_shot_ms = lap_ms(handle);
    check(run_with_handle(handle, n, (float)a, x, y, &dot));
    const double handle_ms = lap_ms(handle);
    check(run_resident((float)a, device_x, device_y, &dot));
    const double resident_ms = lap_ms(handle);
    check(run_fused((float)a, device_x, device_y, &dot));
    const double fused_ms = lap_ms(handle);
    printf("one-shot  %.3f ms\nhandle    %.3f ms\n", one_shot_ms, handle_ms);
    printf("resident  %.3f ms\nfused     %.3f ms\n", resident_ms, fused_ms);
  }

  vecops_array_destroy(device_x);
  vecops_array_destroy(device_y);
  vecops_destroy(handle);
  free(x);
  return right ? 0 : 1;
}
