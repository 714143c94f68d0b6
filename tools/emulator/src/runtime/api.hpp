// What every function of the runtime API has in common: the lock, and how it fails.
//
//   cudaError_t cudaSomething(int* out) {
//     return api_call(__func__, [&] {
//       require(out != nullptr, "the pointer for the result is null");
//       *out = ...;
//     });
//   }
//
// The toolkit's header declares these functions extern "C", so they are defined outside any
// namespace.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <optional>
#include <string>

#include "engine/machine.hpp"

namespace emulator::runtime {

// It is made by the program's first call; see wiring.cpp.
Machine& machine();

// A part of the runtime's own state, which the machine keeps.
template <class T>
T& state() {
  return machine().attachments.get<T>();
}

// Thrown inside a call. All but the code is for the report.
struct ApiError {
  cudaError_t code;
  std::string reason;  // "a block has at most 1024 threads, and this one has 2048"
  std::string fix;
  std::vector<Note> notes;
  bool is_misuse = false;  // a bug even if the program reads the error, such as a double free
};

[[noreturn]] void fail(cudaError_t code, std::string reason, std::string fix = "");
// These two fail with cudaErrorInvalidValue.
void require(bool condition, const char* reason);
[[noreturn]] void fail_as_misuse(std::string reason, std::string fix, std::vector<Note> notes = {});

// Where a call puts a result: output(count) = 1;
template <class T>
T& output(T* pointer) {
  require(pointer != nullptr, "the pointer for the result is null");
  return *pointer;
}
// A structure that a call is given.
template <class T>
const T& input(const T* pointer) {
  require(pointer != nullptr, "the pointer to the parameters is null");
  return *pointer;
}

// Refers to a lambda, as std::function would at a far higher cost in compile time.
class CallBody {
 public:
  template <class Body>
  CallBody(const Body& body)
      : body_(&body), run_([](const void* held) { (*static_cast<const Body*>(held))(); }) {}
  void operator()() const { run_(body_); }

 private:
  const void* body_;
  void (*run_)(const void*);
};

// Runs `body` under the lock, and makes an ApiError the call's result and the thread's last error.
// Once the host has learnt of a kernel's fault, every call fails with that instead.
cudaError_t api_call(const char* name, CallBody body);
// For the few calls that still work after a fault, such as those that describe the device.
cudaError_t api_call_despite_fault(const char* name, CallBody body);
void require_no_known_fault();

// The call that this thread is in.
struct CurrentCall {
  const char* name = "";
  std::optional<Origin>
      origin;  // none until it is needed, unless the host's stack does not tell it
};
inline thread_local CurrentCall current_call;
const Origin& call_origin();
// The name of a launch with <<<...>>>.
inline constexpr char launch_name[] = "the launch";

// Tells the observers that the current call has failed.
void note_failure(const ApiError& error, ThreadId thread);
// Stops the program: "<the call> with <feature> is not supported by the emulator".
[[noreturn]] void unsupported(const std::string& feature);

// A kernel's fault, once the host has learnt of it.
struct StickyError {
  cudaError_t code = cudaSuccess;
};

// CUDA 13 gave some functions new parameters, which CUDA 12 has under a name that ends in _v2.
#if CUDART_VERSION >= 13000
#define CUDA_13_FORM(name) name
#else
#define CUDA_13_FORM(name) name##_v2
#endif

inline std::uint64_t address_of(const void* pointer) {
  return reinterpret_cast<std::uint64_t>(pointer);
}
inline void* pointer_to(std::uint64_t address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace emulator::runtime
