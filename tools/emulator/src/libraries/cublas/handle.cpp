// cuBLAS's handle and its settings.
#include "libraries/cublas/call.hpp"

namespace emulator::cublas {
namespace {

template <class Setting>
cublasStatus_t get_setting(const char* name, cublasHandle_t handle,
                           Setting cublasContext::* setting, Setting* result) {
  return blas_call(name, [&] {
    const cublasContext& context = context_of(handle);
    require_pointer("the place for the result", result);
    *result = context.*setting;
  });
}

template <class Setting>
cublasStatus_t set_setting(const char* name, cublasHandle_t handle,
                           Setting cublasContext::* setting, Setting value, bool is_valid = true) {
  return blas_call(name, [&] {
    cublasContext& context = context_of(handle);
    if (!is_valid) refuse("there is no such mode");
    context.*setting = value;
  });
}

}  // namespace

cublasStatus_t create_handle(const char* name, cublasHandle_t* handle) {
  return blas_call(name, [&] {
    require_pointer("the place for the handle", handle);
    *handle = &runtime::handles().make<cublasContext>();
  });
}

cublasStatus_t destroy_handle(const char* name, cublasHandle_t handle) {
  return blas_call(name, [&] {
    runtime::handles().destroy(&context_of(handle));
    runtime::wait_for_device();  // since it frees the handle's device memory
  });
}

cublasContext& context_of(cublasHandle_t handle) try {
  return runtime::object_of(handle, "handle");
} catch (const runtime::ApiError& error) {
  throw Refusal{CUBLAS_STATUS_NOT_INITIALIZED, error.reason,
                "create the handle before its first use, and destroy it after its last",
                error.is_misuse};
}

}  // namespace emulator::cublas

using namespace emulator::cublas;

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  return create_handle("cublasCreate", handle);
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return destroy_handle("cublasDestroy", handle);
}

cublasStatus_t cublasGetVersion(cublasHandle_t /*handle*/, int* version) {
  return blas_call("cublasGetVersion", [&] {
    require_pointer("the place for the result", version);
    *version = CUBLAS_VERSION;
  });
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value) {
  return blas_call(__func__, [&] {
    require_pointer("the place for the result", value);
    if (static_cast<unsigned>(type) > PATCH_LEVEL) refuse("there is no such property");
    *value = std::array{CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH}[type];
  });
}

size_t cublasGetCudartVersion() { return CUDART_VERSION; }

// The emulator needs no workspace, and leaves it alone.
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* /*workspace*/, size_t /*bytes*/) {
  return blas_call("cublasSetWorkspace", [&] { context_of(handle); });
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return set_setting("cublasSetStream", handle, &cublasContext::stream, stream);
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  return get_setting("cublasGetStream", handle, &cublasContext::stream, stream);
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return set_setting("cublasSetPointerMode", handle, &cublasContext::pointer_mode, mode,
                     static_cast<unsigned>(mode) <= CUBLAS_POINTER_MODE_DEVICE);
}

cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return get_setting("cublasGetPointerMode", handle, &cublasContext::pointer_mode, mode);
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return set_setting(__func__, handle, &cublasContext::atomics_mode, mode,
                     static_cast<unsigned>(mode) <= CUBLAS_ATOMICS_ALLOWED);
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode) {
  return get_setting(__func__, handle, &cublasContext::atomics_mode, mode);
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return set_setting(
      __func__, handle, &cublasContext::math_mode, mode,
      static_cast<unsigned>(mode) < 2 * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return get_setting(__func__, handle, &cublasContext::math_mode, mode);
}
