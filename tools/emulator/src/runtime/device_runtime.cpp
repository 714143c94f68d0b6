// The runtime API that kernels call. The toolkit's cuda_device_runtime_api.h declares it.
#include "runtime/device_runtime.hpp"

#include <utility>

#include "engine/access.hpp"
#include "engine/builtins.hpp"
#include "engine/describe.hpp"
#include "engine/device_library.hpp"
#include "runtime/device.hpp"
#include "runtime/graph.hpp"
#include "runtime/kernel.hpp"
#include "runtime/transfer.hpp"
#include "support/text.hpp"

namespace emulator::runtime {
namespace {

using Call = const BuiltinCall&;
using Handle = std::uint64_t;

constexpr Handle tail_stream = 3;
constexpr Handle fire_and_forget_stream = 4;

// Streams, events and errors last no longer than their grid.
struct GridState {
  std::map<std::uint64_t, WorkPointer> null_streams;  // each block has its own
  std::map<Handle, WorkPointer> streams;              // the last work of each
  std::map<Handle, WorkPointer> events;
  std::map<std::uint64_t, cudaError_t> last_errors;
};

struct PreparedLaunch {
  Allocation* arguments;
  std::uint64_t function;
  LaunchShape shape;
};
struct PreparedLaunches : std::map<std::uint64_t, PreparedLaunch> {
};  // by the address of their arguments

struct LastHandle {
  Handle value = 0x1000;
};

GridState& state_of(Call call) { return call.warp.block.grid.attachments.get<GridState>(); }

ThreadId thread_of(Call call) {
  const Block& block = call.warp.block;
  return {block.grid.operation.id,
          block.rank * max_threads_per_block + call.warp.index * warp_size + call.lane};
}

Origin origin_of(Call call) { return Origin(user_line(call.warp, call.instruction)); }

// As api_call(), for one thread of a kernel.
void device_call(Call call, const char* name, CallBody body) {
  const CurrentCall hosts_call = std::exchange(current_call, {name, origin_of(call)});
  cudaError_t result = cudaSuccess;
  try {
    body();
  } catch (ApiError& error) {
    error.notes.push_back({{}, "the call was made by " + describe_thread(call.warp, call.lane)});
    note_failure(error, thread_of(call));
    result = state_of(call).last_errors[thread_of(call).thread] = error.code;
  }
  current_call = hosts_call;
  call.set_result(result);
}

// Writes to where the first argument points.
template <class T>
void give(Call call, const T& value) {
  const auto address = call.argument<std::uint64_t>(0);
  output(static_cast<T*>(pointer_to(address)));
  write_memory(call.warp, call.instruction, call.lane, Space::generic, address, &value,
               sizeof value);
}

WorkPointer& entry_in(std::map<Handle, WorkPointer>& table, Handle handle) {
  if (!table.contains(handle)) {
    fail(cudaErrorInvalidResourceHandle, "the stream or event was not created by this grid");
  }
  return table[handle];
}

WorkPointer& last_work_in(Call call, Handle stream) {
  GridState& grid = state_of(call);
  return stream <= address_of(cudaStreamPerThread) ? grid.null_streams[call.warp.block.rank]
                                                   : entry_in(grid.streams, stream);
}

void submit_child(Call call, Handle stream, CommandPointer command,
                  const WorkPointer& also_after = nullptr) {
  const std::size_t limit = limit_value(cudaLimitDevRuntimePendingLaunchCount);
  if (scheduler().pending_children() >= limit && command->kind != Operation::Kind::marker) {
    fail(cudaErrorLaunchPendingCountExceeded,
         fmt::format("at most {} launches from kernels may be pending", limit),
         "launch fewer and larger grids, or raise cudaLimitDevRuntimePendingLaunchCount");
  }
  if (stream == tail_stream || stream == fire_and_forget_stream) {
    scheduler().enqueue_child(std::move(command), {}, stream == tail_stream, call.warp, call.lane);
    return;
  }
  WorkPointer& last = last_work_in(call, stream);
  last = scheduler().enqueue_child(std::move(command), {last, also_after}, false, call.warp,
                                   call.lane);
}

const Function& kernel_at(std::uint64_t address) {
  const Function* kernel = machine().program.function_at(address);
  if (kernel == nullptr || !kernel->syntax.is_kernel) {
    fail(cudaErrorInvalidDeviceFunction, "the function is not a __global__ function");
  }
  return *kernel;
}

void prepare(Call call, std::uint64_t bytes, std::uint64_t function, const LaunchShape& shape) {
  Allocation& arguments = machine().memory.allocate_variable(
      MemoryKind::device, Space::global, std::max<std::uint64_t>(bytes, 1), "a launch's arguments");
  state<PreparedLaunches>()[arguments.address] = {&arguments, function, shape};
  call.set_result(arguments.address);
}

LaunchShape shape_from(Call call, std::size_t first) {
  return {call.argument<dim3>(first), call.argument<dim3>(first + 1),
          call.argument<unsigned>(first + 2)};
}

void prepare_launch(Call call) {
  const auto function = call.argument<std::uint64_t>(0);
  const Function* kernel = machine().program.function_at(function);
  prepare(call, kernel ? kernel->parameter_bytes : 0, function, shape_from(call, 1));
}

// With no function, the launch is the one that the buffer was prepared for.
void launch_child(Call call, std::uint64_t buffer, Handle stream, std::uint64_t function = 0,
                  LaunchShape shape = {}) {
  device_call(call, launch_name, [&] {
    std::vector<std::byte> arguments;
    if (const auto entry = state<PreparedLaunches>().extract(buffer)) {
      const PreparedLaunch& prepared = entry.mapped();
      if (function == 0) std::tie(function, shape) = std::tie(prepared.function, prepared.shape);
      arguments.assign(prepared.arguments->data,
                       prepared.arguments->data + prepared.arguments->size);
      machine().memory.release(*prepared.arguments, call_origin());
    }
    const Function& kernel = kernel_at(function);
    require(arguments.size() >= kernel.parameter_bytes, "the parameter buffer is too small");
    submit_child(call, stream, std::make_shared<KernelCommand>(kernel, shape, arguments.data()));
  });
}

void give_last_error(Call call, bool clears) {
  auto& errors = state_of(call).last_errors;
  const auto found = errors.find(thread_of(call).thread);
  call.set_result(found == errors.end() ? cudaSuccess : found->second);
  if (found == errors.end()) return;
  machine().observers.on_errors_read(thread_of(call));
  if (clears) errors.erase(found);
}

void give_text(Call call, const std::string& text) {
  struct Copies : std::map<std::string, Allocation*> {};
  Allocation*& copy = state<Copies>()[text];
  if (copy == nullptr) {
    copy = &machine().memory.allocate_variable(MemoryKind::device, Space::global, text.size() + 1,
                                               "an error's text");
    std::memcpy(copy->data, text.data(), text.size());
  }
  call.set_result(copy->address);
}

void create_in(Call call, std::map<Handle, WorkPointer>& table) {
  Handle& last_handle = state<LastHandle>().value;
  table[++last_handle] = nullptr;
  give(call, last_handle);
}

void destroy_in(Call call, std::map<Handle, WorkPointer>& table) {
  entry_in(table, call.argument<Handle>(0));
  table.erase(call.argument<Handle>(0));
}

void record_event(Call call) {
  WorkPointer& event = entry_in(state_of(call).events, call.argument<Handle>(0));
  const auto stream = call.argument<Handle>(1);
  last_work_in(call, stream);
  submit_child(call, stream, std::make_shared<Command>());
  event = last_work_in(call, stream);
}

void wait_for_event(Call call) {
  const auto stream = call.argument<Handle>(0);
  last_work_in(call, stream);
  submit_child(call, stream, std::make_shared<Command>(),
               entry_in(state_of(call).events, call.argument<Handle>(1)));
}

void submit_copy(Call call, std::size_t stream_argument, const CopyPointer& command) {
  require(is_empty(command->extent) || (command->to.allocation && command->from.allocation),
          "a kernel can copy only global memory");
  submit_child(call, call.argument<Handle>(stream_argument), command);
}

void allocate_on_heap(Call call) {
  const auto bytes = call.argument<std::uint64_t>(1);
  const Allocation* memory = allocate_from_heap(machine(), bytes, call_origin());
  give(call, memory ? memory->address : 0);
  if (memory != nullptr) return;
  fail(cudaErrorMemoryAllocation,
       fmt::format("the heap has no room for {}", counted(bytes, "byte")),
       "raise cudaLimitMallocHeapSize");
}

void add_function(Program& program, const std::string& name, void (*function)(Call)) {
  for (const char* suffix : {"", "_ptsz"})
    program.builtins["__cudaCDP2" + name + suffix] = {function};
}

// A function that returns an error code. Its body may use `call`.
#define ADD_CALL(name, ...)    \
  add_function(program, #name, \
               [](Call call) { device_call(call, "cuda" #name, [&] { __VA_ARGS__; }); })
#define ARGUMENT(type, index) call.argument<type>(index)

void add_launches(Program& program) {
  add_function(program, "GetParameterBufferV2", prepare_launch);
  add_function(program, "LaunchDeviceV2",
               [](Call call) { launch_child(call, ARGUMENT(Handle, 0), ARGUMENT(Handle, 1)); });
  add_function(program, "GetParameterBuffer",
               [](Call call) { prepare(call, ARGUMENT(size_t, 1), 0, {}); });
  add_function(program, "LaunchDevice", [](Call call) {
    launch_child(call, ARGUMENT(Handle, 1), ARGUMENT(Handle, 5), ARGUMENT(Handle, 0),
                 shape_from(call, 2));
  });
  ADD_CALL(StreamCreateWithFlags,
           require(ARGUMENT(unsigned, 1) == cudaStreamNonBlocking,
                   "a kernel's stream must be created with cudaStreamNonBlocking");
           create_in(call, state_of(call).streams));
  ADD_CALL(EventCreateWithFlags,
           require((ARGUMENT(unsigned, 1) & cudaEventDisableTiming) != 0,
                   "a kernel's event must be created with cudaEventDisableTiming");
           create_in(call, state_of(call).events));
  ADD_CALL(StreamDestroy, destroy_in(call, state_of(call).streams));
  ADD_CALL(EventDestroy, destroy_in(call, state_of(call).events));
  ADD_CALL(EventRecord, record_event(call));
  ADD_CALL(EventRecordWithFlags, record_event(call));
  ADD_CALL(StreamWaitEvent, wait_for_event(call));
}

void add_memory(Program& program) {
  ADD_CALL(Malloc, allocate_on_heap(call));
  add_function(program, "Free", [](Call call) {
    device_free(call);
    call.set_result(cudaSuccess);
  });
  ADD_CALL(MemcpyAsync, submit_copy(call, 4,
                                    make_copy(ARGUMENT(void*, 0), ARGUMENT(void*, 1),
                                              ARGUMENT(size_t, 2), cudaMemcpyDefault)));
  ADD_CALL(Memcpy2DAsync,
           submit_copy(call, 7,
                       make_copy(ARGUMENT(void*, 0), ARGUMENT(size_t, 1), ARGUMENT(void*, 2),
                                 ARGUMENT(size_t, 3), ARGUMENT(size_t, 4), ARGUMENT(size_t, 5),
                                 cudaMemcpyDefault)));
  ADD_CALL(Memcpy3DAsync, cudaMemcpy3DParms p;
           read_memory(call.warp, call.instruction, call.lane, Space::generic, ARGUMENT(Handle, 0),
                       &p, sizeof p);
           submit_copy(call, 1, make_copy(p)));
  ADD_CALL(MemsetAsync, submit_child(call, ARGUMENT(Handle, 3),
                                     make_set({ARGUMENT(void*, 0)}, ARGUMENT(int, 1),
                                              {ARGUMENT(size_t, 2), 1, 1})));
  ADD_CALL(Memset2DAsync,
           submit_child(call, ARGUMENT(Handle, 5),
                        make_set({ARGUMENT(void*, 0), ARGUMENT(size_t, 1)}, ARGUMENT(int, 2),
                                 {ARGUMENT(size_t, 3), ARGUMENT(size_t, 4), 1})));
  ADD_CALL(Memset3DAsync, submit_child(call, ARGUMENT(Handle, 3),
                                       make_set(ARGUMENT(cudaPitchedPtr, 0), ARGUMENT(int, 1),
                                                ARGUMENT(cudaExtent, 2))));
}

void give_occupancy(Call call) {
  give(call, blocks_per_multiprocessor(kernel_at(ARGUMENT(Handle, 1)), ARGUMENT(int, 2),
                                       ARGUMENT(size_t, 3)));
}

void add_queries(Program& program) {
  add_function(program, "GetLastError", [](Call call) { give_last_error(call, true); });
  add_function(program, "PeekAtLastError", [](Call call) { give_last_error(call, false); });
  add_function(program, "GetErrorName",
               [](Call call) { give_text(call, cudaGetErrorName(ARGUMENT(cudaError_t, 0))); });
  add_function(program, "GetErrorString",
               [](Call call) { give_text(call, cudaGetErrorString(ARGUMENT(cudaError_t, 0))); });
  ADD_CALL(GetDevice, give(call, 0));
  ADD_CALL(GetDeviceCount, give(call, 1));
  ADD_CALL(RuntimeGetVersion, give(call, CUDART_VERSION));
  ADD_CALL(DeviceGetAttribute, check_device(ARGUMENT(int, 2));
           give(call, attribute_value(static_cast<cudaDeviceAttr>(ARGUMENT(int, 1)))));
  ADD_CALL(DeviceGetLimit, give(call, limit_value(ARGUMENT(cudaLimit, 1))));
  ADD_CALL(FuncGetAttributes, give(call, attributes_of(kernel_at(ARGUMENT(Handle, 1)))));
  ADD_CALL(OccupancyMaxActiveBlocksPerMultiprocessor, give_occupancy(call));
  ADD_CALL(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags, give_occupancy(call));
}

void set_conditional(Call call) {
  try {
    condition_of(ARGUMENT(Handle, 0)).value = ARGUMENT(unsigned, 1);
  } catch (const ApiError& error) {
    fail_grid(call.warp, call.instruction, Fault::illegal_address,
              {.problem = Problem::failed_call,
               .message = "cudaGraphSetConditional failed: " + error.reason});
  }
}

}  // namespace

void add_device_runtime(Program& program) {
  add_launches(program);
  add_memory(program);
  add_queries(program);
  program.builtins["cudaGraphSetConditional"] = {set_conditional};
}

}  // namespace emulator::runtime
