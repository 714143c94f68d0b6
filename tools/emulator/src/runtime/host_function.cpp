// Host functions in a stream. Each runs on a thread of its own, as with a GPU, since it may block
// until the thread that enqueued it does something more.
#include <unistd.h>

#include <atomic>
#include <thread>

#include "runtime/kernel.hpp"
#include "runtime/stream.hpp"
#include "support/host_threads.hpp"

namespace emulator::runtime {
namespace {

class HostCall : public Activity {
 public:
  HostCall(cudaHostNodeParams parameters, Work& work)
      : thread_([this, parameters, &work] {
          id_ = gettid();
          this_host_function = &work;
          parameters.fn(parameters.userData);
          has_returned_ = true;
        }) {}

  Progress advance() override { return has_returned_ ? Progress::finished : Progress::on_host; }
  [[nodiscard]] bool is_busy_on_host() const override { return id_ == 0 || !is_blocked(id_); }

 private:
  std::atomic<pid_t> id_ = 0;
  std::atomic<bool> has_returned_ = false;
  std::jthread thread_;
};

}  // namespace

HostCommand::HostCommand(cudaHostNodeParams parameters)
    : Command(Operation::Kind::host_function, cudaGraphNodeTypeHost), parameters(parameters) {
  require(parameters.fn != nullptr, "the host function is null");
  bind_managed_variables();  // the function may use one, and cannot call the runtime for it
}

std::unique_ptr<Activity> HostCommand::start(Work& work) const {
  machine().output.flush();
  return std::make_unique<HostCall>(parameters, work);
}

}  // namespace emulator::runtime

using namespace emulator;
using namespace emulator::runtime;

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api_call(__func__, [&] {
    submit(stream, std::make_shared<HostCommand>(cudaHostNodeParams{function, data}));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  struct CallbackCommand : HostCommand {
    CallbackCommand(cudaStream_t stream, cudaStreamCallback_t callback, void* data)
        : HostCommand({call, this}), stream(stream), callback(callback), data(data) {
      runs_after_fault = true;
    }
    std::unique_ptr<Activity> start(Work& work) const override {
      status = current_fault().code;
      return HostCommand::start(work);
    }
    static void call(void* argument) {
      const auto& self = *static_cast<CallbackCommand*>(argument);
      self.callback(self.stream, self.status, self.data);
    }
    cudaStream_t stream;
    cudaStreamCallback_t callback;
    void* data;
    mutable cudaError_t status = cudaSuccess;  // a callback runs only once
  };
  return api_call(__func__, [&] {
    require(callback != nullptr && flags == 0, "the callback is null, or the flags are not 0");
    work_before_next(stream_of(stream));  // a callback cannot be captured
    submit(stream, std::make_shared<CallbackCommand>(stream, callback, data));
  });
}
