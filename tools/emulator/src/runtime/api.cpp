#include "runtime/api.hpp"

#include <atomic>
#include <utility>

#include "runtime/toolkit_library.hpp"
#include "support/text.hpp"

namespace emulator::runtime {
namespace {

thread_local cudaError_t last_error = cudaSuccess;

ThreadId this_host_thread() {
  static std::atomic<std::uint64_t> threads = 0;
  thread_local const std::uint64_t number = ++threads;
  return {0, number};
}

cudaError_t read_last_error(bool clears) {
  if (this_host_function != nullptr) return cudaErrorNotPermitted;
  const std::lock_guard lock(machine().lock);
  machine().observers.on_errors_read(this_host_thread());
  const cudaError_t error = clears ? std::exchange(last_error, cudaSuccess) : last_error;
  const cudaError_t sticky = state<StickyError>().code;
  return sticky != cudaSuccess ? sticky : error;
}

FailedCall::Kind kind_of(const ApiError& error) {
  if (error.code == state<StickyError>().code) return FailedCall::Kind::kernel_fault;
  if (error.is_misuse) return FailedCall::Kind::misuse;
  return current_call.name == std::string_view(launch_name) ? FailedCall::Kind::launch
                                                            : FailedCall::Kind::refused;
}

// The toolkit's own runtime has the words for each error, and needs no GPU to give them.
auto describer_of_errors(const char* name) {
  return reinterpret_cast<const char* (*)(cudaError_t)>(toolkit_function(EMULATOR_CUDART, name));
}

}  // namespace

void fail(cudaError_t code, std::string reason, std::string fix) {
  throw ApiError{code, std::move(reason), std::move(fix)};
}

void require(bool condition, const char* reason) {
  if (!condition) fail(cudaErrorInvalidValue, reason);
}

void fail_as_misuse(std::string reason, std::string fix, std::vector<Note> notes) {
  throw ApiError{cudaErrorInvalidValue, std::move(reason), std::move(fix), std::move(notes), true};
}

cudaError_t api_call_despite_fault(const char* name, CallBody body) {
  current_call = {name};
  const std::lock_guard lock(machine().lock);
  cudaError_t result = cudaSuccess;
  machine().stop_if_it_cannot_go_on([&] {
    try {
      if (this_host_function != nullptr) {
        throw ApiError{.code = cudaErrorNotPermitted,
                       .reason = "a host function must not call the CUDA runtime",
                       .is_misuse = true};
      }
      body();
    } catch (const ApiError& error) {
      note_failure(error, this_host_thread());
      result = last_error = error.code;
    }
  });
  return result;
}

void require_no_known_fault() {
  if (const cudaError_t sticky = state<StickyError>().code)
    fail(sticky, "an earlier kernel failed");
}

cudaError_t api_call(const char* name, CallBody body) {
  return api_call_despite_fault(name, [&] {
    require_no_known_fault();
    body();
  });
}

const Origin& call_origin() {
  if (!current_call.origin) current_call.origin = Origin::here();
  return *current_call.origin;
}

void note_failure(const ApiError& error, ThreadId thread) {
  if (machine().observers.on_call_failed.empty()) return;
  machine().observers.on_call_failed(
      FailedCall{kind_of(error),
                 current_call.name,
                 cudaGetErrorName(error.code),
                 call_origin(),
                 thread,
                 {Problem::failed_call, {}, error.reason, error.notes, error.fix}});
}

void unsupported(const std::string& feature) {
  throw Unsupported{fmt::format("{} with {}", current_call.name, feature), call_origin().line()};
}

}  // namespace emulator::runtime

using namespace emulator::runtime;

cudaError_t cudaGetLastError() { return read_last_error(true); }
cudaError_t cudaPeekAtLastError() { return read_last_error(false); }

const char* cudaGetErrorName(cudaError_t error) {
  static const auto describe = describer_of_errors(__func__);
  return describe(error);
}

const char* cudaGetErrorString(cudaError_t error) {
  static const auto describe = describer_of_errors(__func__);
  return describe(error);
}
