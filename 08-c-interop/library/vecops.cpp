// The border between C and C++. Arguments are checked on the way in, and exceptions become statuses
// on the way out: C has no way to catch one.
#include "vecops.h"

#include <array>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>

#include "../../common/timer.hpp"
#include "engine.hpp"

struct vecops_handle {
  std::shared_ptr<vecops::Engine> engine = std::make_shared<vecops::Engine>();
  std::optional<lab::Timer> lap;
};

// It shares the engine, so that the order in which C code destroys things does not matter.
struct vecops_array {
  std::shared_ptr<vecops::Engine> engine;
  lab::DevicePtr<float> values;
  size_t size;
};

namespace {

// A fixed buffer, since reporting that memory has run out must not need any.
thread_local std::array<char, 512> last_error{};

vecops_status fail(vecops_status status, const char* message) noexcept {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

vecops_status status_for(cudaError_t error) noexcept {
  if (error == cudaErrorMemoryAllocation) return VECOPS_OUT_OF_MEMORY;
  if (error == cudaErrorNoDevice || error == cudaErrorInsufficientDriver) return VECOPS_NO_DEVICE;
  return VECOPS_FAILED;
}

// excerpt: guarded
template <class Work>
vecops_status guarded(const Work& work) noexcept {
  try {
    work();
    return VECOPS_OK;
  } catch (const lab::CudaError& error) {
    return fail(status_for(error.status), error.what());
  } catch (const std::invalid_argument& error) {
    return fail(VECOPS_INVALID_ARGUMENT, error.what());
  } catch (const std::bad_alloc&) {
    return fail(VECOPS_OUT_OF_MEMORY, "out of host memory");
  } catch (...) {
    return fail(VECOPS_FAILED, "an unexpected exception");
  }
}
// end excerpt

void require(bool condition, const char* otherwise) {
  if (!condition) throw std::invalid_argument(otherwise);
}

void require_possible_size(size_t n) {
  require(n <= PTRDIFF_MAX / sizeof(float), "n is larger than any array; was it negative?");
}

vecops::Engine& engine_for(vecops_handle* handle, size_t n, const float* x, const float* y) {
  require(handle != nullptr, "the handle is null");
  require(n == 0 || x != nullptr, "x is null");
  require(n == 0 || y != nullptr, "y is null");
  require_possible_size(n);
  return *handle->engine;
}

vecops::Engine& engine_for(const vecops_array* array, size_t n, const float* values) {
  require(array != nullptr, "the array is null");
  require(n == array->size, "n is not the array's size");
  require(n == 0 || values != nullptr, "the host's array is null");
  return *array->engine;
}

vecops::Engine& engine_for(const vecops_array* x, const vecops_array* y) {
  require(x != nullptr, "x is null");
  require(y != nullptr, "y is null");
  require(x->size == y->size, "x and y differ in size");
  require(x->engine == y->engine, "x and y belong to different handles");
  return *x->engine;
}

}  // namespace

// The header declared these extern "C", so their names are not mangled.

vecops_status vecops_create(vecops_handle** handle) {
  return guarded([&] {
    require(handle != nullptr, "the place for the handle is null");
    *handle = nullptr;
    *handle = new vecops_handle;
  });
}

void vecops_destroy(vecops_handle* handle) { delete handle; }

vecops_status vecops_saxpy(vecops_handle* handle, size_t n, float a, const float* x, float* y) {
  return guarded([&] { engine_for(handle, n, x, y).saxpy(n, a, x, y); });
}

vecops_status vecops_dot(vecops_handle* handle, size_t n, const float* x, const float* y,
                         double* result) {
  return guarded([&] {
    require(result != nullptr, "the place for the result is null");
    *result = engine_for(handle, n, x, y).dot(n, x, y);
  });
}

vecops_status vecops_array_create(vecops_handle* handle, size_t n, vecops_array** array) {
  return guarded([&] {
    require(array != nullptr, "the place for the array is null");
    *array = nullptr;
    require(handle != nullptr, "the handle is null");
    require_possible_size(n);
    *array = new vecops_array{handle->engine, handle->engine->zeros(n), n};
  });
}

void vecops_array_destroy(vecops_array* array) { delete array; }

vecops_status vecops_array_upload(vecops_array* array, size_t n, const float* values) {
  return guarded([&] {
    vecops::Engine& engine = engine_for(array, n, values);
    engine.copy(n, values, array->values.get());
  });
}

vecops_status vecops_array_download(const vecops_array* array, size_t n, float* values) {
  return guarded([&] {
    vecops::Engine& engine = engine_for(array, n, values);
    engine.copy(n, array->values.get(), values);
  });
}

vecops_status vecops_array_saxpy(float a, const vecops_array* x, vecops_array* y) {
  return guarded([&] {
    vecops::Engine& engine = engine_for(x, y);
    engine.saxpy_on_device(x->size, a, x->values.get(), y->values.get());
  });
}

vecops_status vecops_array_dot(const vecops_array* x, const vecops_array* y, double* result) {
  return guarded([&] {
    require(result != nullptr, "the place for the result is null");
    vecops::Engine& engine = engine_for(x, y);
    *result = engine.dot_on_device(x->size, x->values.get(), y->values.get());
  });
}

vecops_status vecops_array_saxpy_dot(float a, const vecops_array* x, vecops_array* y,
                                     double* result) {
  return guarded([&] {
    require(result != nullptr, "the place for the result is null");
    vecops::Engine& engine = engine_for(x, y);
    *result = engine.saxpy_dot_on_device(x->size, a, x->values.get(), y->values.get());
  });
}

vecops_status vecops_lap(vecops_handle* handle, double* ms) {
  return guarded([&] {
    require(handle != nullptr, "the handle is null");
    require(ms != nullptr, "the place for the time is null");
    *ms = handle->lap ? handle->lap->elapsed_ms() : 0;
    handle->lap.emplace();
  });
}

const char* vecops_last_error(void) { return last_error.data(); }
