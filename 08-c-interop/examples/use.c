/* The smallest program that uses the library. It prints "y = 12 24 36, dot = 168". */
#include <stdio.h>
#include <vecops.h>

int main(void) {
  const float x[] = {1, 2, 3};
  float y[] = {10, 20, 30};
  double dot = 0;

  vecops_handle* handle = NULL;
  vecops_status status = vecops_create(&handle);
  if (status == VECOPS_OK) status = vecops_saxpy(handle, 3, 2, x, y);
  if (status == VECOPS_OK) status = vecops_dot(handle, 3, x, y, &dot);
  vecops_destroy(handle);

  if (status != VECOPS_OK) {
    fprintf(stderr, "%s\n", vecops_last_error());
    return status;
  }
  printf("y = %g %g %g, dot = %g\n", y[0], y[1], y[2], dot);
  return 0;
}
