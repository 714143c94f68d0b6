#include "libraries/cublas/call.hpp"

#include "engine/float_environment.hpp"
#include "support/text.hpp"

namespace emulator::cublas {
namespace {

using runtime::machine;

struct LibraryCommand : runtime::BriefCommand {
  explicit LibraryCommand(std::function<void(Work&)> compute)
      : BriefCommand(Operation::Kind::library, cudaGraphNodeTypeKernel),
        compute(std::move(compute)) {}

  void run(Work& work) const override {
    const DefaultFloatEnvironment environment;
    try {
      compute(work);
    } catch (const runtime::ApiError& error) {
      machine().report({Problem::bad_address, origin.line(), error.reason, error.notes, error.fix});
      const bool is_misaligned = error.code == cudaErrorMisalignedAddress;
      runtime::scheduler().set_fault(
          work, is_misaligned ? Fault::misaligned_address : Fault::illegal_address);
    }
  }

  std::function<void(Work&)> compute;
};

void note_refusal(const Refusal& refusal) {
  // cudaGetLastError does not tell of a library's status, so this is no thread's last error.
  const ThreadId nobody;
  machine().observers.on_call_failed(
      FailedCall{refusal.is_misuse ? FailedCall::Kind::misuse : FailedCall::Kind::refused,
                 runtime::current_call.name,
                 cublasGetStatusName(refusal.status),
                 runtime::call_origin(),
                 nobody,
                 {Problem::failed_call, {}, refusal.reason, {}, refusal.fix}});
}

struct StatusWords {
  const char* name;
  const char* description;
};

StatusWords words_for(cublasStatus_t status) {
#define STATUS(name, description) \
  case CUBLAS_STATUS_##name:      \
    return {"CUBLAS_STATUS_" #name, description};
  switch (status) {
    STATUS(SUCCESS, "success")
    STATUS(NOT_INITIALIZED, "there is no handle")
    STATUS(ALLOC_FAILED, "there is not enough memory")
    STATUS(INVALID_VALUE, "an argument is not valid")
    STATUS(ARCH_MISMATCH, "the card is too old for this")
    STATUS(MAPPING_ERROR, "a copy failed")
    STATUS(EXECUTION_FAILED, "the work could not be run")
    STATUS(INTERNAL_ERROR, "the library has failed")
    STATUS(NOT_SUPPORTED, "the library has no such routine")
    STATUS(LICENSE_ERROR, "there is no licence")
  }
#undef STATUS
  return {"unknown status", "unknown status"};
}

}  // namespace

cublasStatus_t blas_call(const char* name, runtime::CallBody body) {
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  const cudaError_t error = runtime::api_call_despite_fault(name, [&] {
    try {
      body();
    } catch (const Refusal& refusal) {
      note_refusal(refusal);
      status = refusal.status;
    }
  });
  return error == cudaSuccess ? status : CUBLAS_STATUS_EXECUTION_FAILED;
}

void refuse_as_unsupported(std::string reason, std::string fix) {
  throw Refusal{CUBLAS_STATUS_NOT_SUPPORTED, std::move(reason), std::move(fix)};
}

void refuse(std::string reason, std::string fix) {
  throw Refusal{CUBLAS_STATUS_INVALID_VALUE, std::move(reason), std::move(fix)};
}

void require_size(const char* name, Index size) {
  if (size < 0) refuse(fmt::format("{} is negative: {}", name, size));
}

void require_pointer(const char* name, const void* pointer) {
  if (pointer == nullptr) refuse(fmt::format("{} is a null pointer", name));
}

WorkPointer enqueue(cudaStream_t stream, std::function<void(Work&)> compute) {
  runtime::require_no_known_fault();
  return runtime::submit(stream, std::make_shared<LibraryCommand>(std::move(compute)));
}

}  // namespace emulator::cublas

const char* cublasGetStatusName(cublasStatus_t status) {
  return emulator::cublas::words_for(status).name;
}

const char* cublasGetStatusString(cublasStatus_t status) {
  return emulator::cublas::words_for(status).description;
}
