/* vecops: saxpy and dot on a GPU, for arrays in host or device memory. C99; no CUDA header is
 * needed.
 *
 * Every call but vecops_array_saxpy returns when its work is done. None throws or exits. One thread
 * at a time may use a handle and its arrays; different handles may be used at once. */
#ifndef VECOPS_H
#define VECOPS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Opaque: the caller cannot see inside, so what is inside can be C++, and can change. */
/* excerpt: interface */
typedef struct vecops_handle vecops_handle;

typedef enum vecops_status {
  VECOPS_OK = 0,
  VECOPS_INVALID_ARGUMENT = 1,
  VECOPS_OUT_OF_MEMORY = 2, /* the handle can still be used */
  VECOPS_NO_DEVICE = 3,
  VECOPS_FAILED = 4
} vecops_status;

/* On failure *handle is NULL. */
vecops_status vecops_create(vecops_handle** handle);

/* As with free, NULL is allowed. */
void vecops_destroy(vecops_handle* handle);

/* y[i] = a * x[i] + y[i], rounded once. x may be y. With n = 0 the arrays may be NULL. */
vecops_status vecops_saxpy(vecops_handle* handle, size_t n, float a, const float* x, float* y);

/* *result = the sum of x[i] * y[i], in double, with the same bits on every run. */
vecops_status vecops_dot(vecops_handle* handle, size_t n, const float* x, const float* y,
                         double* result);

/* Why this thread's latest failed call failed. Never NULL; good until its next failure. */
const char* vecops_last_error(void);
/* end excerpt */

/* excerpt: arrays */
/* An array of floats that stays in device memory from one call to the next. */
typedef struct vecops_array vecops_array;

/* n zeros, which belong to this handle. On failure *array is NULL. */
vecops_status vecops_array_create(vecops_handle* handle, size_t n, vecops_array** array);

/* NULL is allowed. An array may be destroyed before or after its handle. */
void vecops_array_destroy(vecops_array* array);

/* These copy from and to host memory. n must be the array's size. */
vecops_status vecops_array_upload(vecops_array* array, size_t n, const float* values);
vecops_status vecops_array_download(const vecops_array* array, size_t n, float* values);

/* As above, for two arrays of the same size and handle. The saxpy is only queued: later calls see
 * its result, and the next one that waits reports any failure on the device. */
vecops_status vecops_array_saxpy(float a, const vecops_array* x, vecops_array* y);
vecops_status vecops_array_dot(const vecops_array* x, const vecops_array* y, double* result);
/* end excerpt */

/* excerpt: fused */
/* The saxpy and then the dot product, in one pass over the arrays. The results have the same bits
 * as those of the two calls. */
vecops_status vecops_array_saxpy_dot(float a, const vecops_array* x, vecops_array* y,
                                     double* result);
/* end excerpt */

/* A stopwatch, on the device's clock. *ms = the milliseconds since the last call with this handle,
 * or 0 the first time. It does not wait for a saxpy that is only queued. */
vecops_status vecops_lap(vecops_handle* handle, double* ms);

#ifdef __cplusplus
}
#endif

#endif
