// cublasSetMatrix and its kin, which are 2-D copies. A vector is a matrix of one row.
#include <optional>

#include "libraries/cublas/call.hpp"
#include "runtime/memory.hpp"
#include "runtime/transfer.hpp"

namespace emulator::cublas {
namespace {

cublasStatus_t copy_matrix(const char* name, Index rows, Index columns, Index element_bytes,
                           const void* from, Index from_ld, void* to, Index to_ld,
                           cudaMemcpyKind direction, std::optional<cudaStream_t> stream = {}) {
  const cublasStatus_t status = blas_call(name, [&] {
    if (std::min({element_bytes, from_ld, to_ld}) <= 0)
      refuse("the element's size, the increments and the leading dimensions must be positive");
    require_size("the number of rows", rows);
    if (rows == 0 || columns == 0) return;
    if (columns < 0 || rows > std::min(from_ld, to_ld)) {
      throw Refusal{
          CUBLAS_STATUS_MAPPING_ERROR,
          columns < 0 ? "a size is negative" : "there are more rows than a leading dimension"};
    }
    runtime::require_no_known_fault();
    const auto bytes = [&](Index count) {
      return runtime::saturating_product(count, element_bytes);
    };
    const runtime::CopyPointer copy =
        runtime::make_copy(to, bytes(to_ld), from, bytes(from_ld), bytes(rows), columns, direction);
    if (stream) {
      runtime::copy_async(copy, *stream);
    } else {
      runtime::copy_now(copy);
    }
  });
  return status == CUBLAS_STATUS_EXECUTION_FAILED ? CUBLAS_STATUS_MAPPING_ERROR : status;
}

}  // namespace
}  // namespace emulator::cublas

using namespace emulator::cublas;

#define COPIES(verb, direction, Size, suffix)                                                      \
  cublasStatus_t cublas##verb##Vector##suffix(Size n, Size bytes, const void* x, Size incx,        \
                                              void* y, Size incy) {                                \
    return copy_matrix(__func__, 1, n, bytes, x, incx, y, incy, direction);                        \
  }                                                                                                \
  cublasStatus_t cublas##verb##VectorAsync##suffix(Size n, Size bytes, const void* x, Size incx,   \
                                                   void* y, Size incy, cudaStream_t stream) {      \
    return copy_matrix(__func__, 1, n, bytes, x, incx, y, incy, direction, stream);                \
  }                                                                                                \
  cublasStatus_t cublas##verb##Matrix##suffix(Size m, Size n, Size bytes, const void* a, Size lda, \
                                              void* b, Size ldb) {                                 \
    return copy_matrix(__func__, m, n, bytes, a, lda, b, ldb, direction);                          \
  }                                                                                                \
  cublasStatus_t cublas##verb##MatrixAsync##suffix(Size m, Size n, Size bytes, const void* a,      \
                                                   Size lda, void* b, Size ldb,                    \
                                                   cudaStream_t stream) {                          \
    return copy_matrix(__func__, m, n, bytes, a, lda, b, ldb, direction, stream);                  \
  }
FOR_EACH_SIZE_TYPE(COPIES, Set, cudaMemcpyHostToDevice)
FOR_EACH_SIZE_TYPE(COPIES, Get, cudaMemcpyDeviceToHost)
