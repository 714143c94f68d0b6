#include "runtime/work.hpp"

#include "support/text.hpp"

namespace emulator::runtime {

ApiError current_fault() {
  const auto error = [](cudaError_t code, const char* what) {
    return ApiError{code, fmt::format("`{}` {}", scheduler().first_fault().culprit, what)};
  };
  switch (scheduler().first_fault().fault) {
    case Fault::none:
      return {cudaSuccess};
    case Fault::illegal_address:
      return error(cudaErrorIllegalAddress, "used an illegal address");
    case Fault::misaligned_address:
      return error(cudaErrorMisalignedAddress, "used a misaligned address");
    case Fault::assertion:
      return error(cudaErrorAssert, "failed an assertion");
    case Fault::hang:
      return error(cudaErrorLaunchTimeout, "would never have ended");
    default:
      return error(cudaErrorLaunchFailure, "trapped");
  }
}

void wait_for(const WorkList& works) {
  if (scheduler().wait_for(works)) return;
  state<StickyError>().code = current_fault().code;
  throw current_fault();
}

// The list is copied, since other threads may add to it during the wait.
void wait_for_device() { wait_for(WorkList(scheduler().last_of_each_chain())); }

bool query(const WorkList& works) {
  if (!scheduler().is_ready(works)) return false;
  wait_for(works);
  return true;
}

}  // namespace emulator::runtime
