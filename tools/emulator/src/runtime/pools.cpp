// Stream-ordered allocation, from pools and in graphs. A pool here only keeps accounts: memory is
// never handed out twice, so that a use after its free can be reported.
#include <algorithm>
#include <cstring>

#include "engine/describe.hpp"
#include "runtime/device.hpp"
#include "runtime/handles.hpp"
#include "runtime/memory.hpp"
#include "runtime/stream.hpp"

struct CUmemPoolHandle_st {
  void add(std::uint64_t bytes) {
    used += bytes;
    reserved = std::max(reserved, used);
    used_high = std::max(used_high, used);
    reserved_high = std::max(reserved_high, reserved);
  }
  void trim_to(std::uint64_t bytes) { reserved = std::max(used, std::min(reserved, bytes)); }

  std::uint64_t used = 0, used_high = 0, reserved = 0, reserved_high = 0;
  std::uint64_t release_threshold = 0;
  std::uint64_t max_bytes = 0;        // 0 for no limit
  std::array<int, 3> reuse{1, 1, 1};  // the cudaMemPoolReuse attributes
};

namespace emulator::runtime {
namespace {

using Pool = CUmemPoolHandle_st;

struct Source {
  std::shared_ptr<Pool> pool;
  bool has_node = false;  // a graph's node may allocate it again
  bool free_is_enqueued = false;
};

struct Pools {
  std::map<const Allocation*, Source> sources;
  std::shared_ptr<Pool> for_graphs = std::make_shared<Pool>(Pool{.release_threshold = UINT64_MAX});
  Pool* by_default = nullptr;
  std::shared_ptr<Pool> chosen;
};

std::map<const Allocation*, Source>& sources() { return state<Pools>().sources; }
Pool& graph_pool() { return *state<Pools>().for_graphs; }

Pool& default_pool() {
  Pool*& pool = state<Pools>().by_default;
  if (!handles().is_live(pool)) pool = &handles().make<Pool>();
  return *pool;
}

Pool& current_pool() {
  Pool* chosen = state<Pools>().chosen.get();
  return handles().is_live(chosen) ? *chosen : default_pool();
}

Pool& pool_of(cudaMemPool_t handle) { return object_of(handle, "pool", cudaErrorInvalidValue); }

void check_location(cudaMemLocation location) {
  if (location.type != cudaMemLocationTypeDevice) unsupported("a location other than the device");
  check_device(location.id);
}

// A graph's memory counts as freed between launches, but keeps its address and its pages.
void set_usable(Allocation& memory, bool usable) {
  if (!usable) machine().observers.on_release(memory);
  memory.attachments.clear();
  memory.freed = !usable;
  memory.size = usable ? memory.allocated_size : 0;
  if (usable) machine().observers.on_allocate(memory);
}

Allocation& reserve_for_graph(const cudaMemAllocNodeParams& parameters) {
  check_location(parameters.poolProps.location);
  require(parameters.bytesize != 0, "the size is 0");
  Allocation& memory = allocate_or_fail(MemoryKind::device, parameters.bytesize);
  sources()[&memory] = {state<Pools>().for_graphs, true};
  set_usable(memory, false);
  return memory;
}

Allocation& memory_to_free(void* pointer, bool in_graph) {
  if (!in_graph) return allocation_to_free(pointer, false);
  Allocation* memory = machine().memory.nearest(address_of(pointer));
  require(memory != nullptr && memory->address == address_of(pointer) &&
              is_stream_ordered(*memory) && sources()[memory].pool.get() == &graph_pool(),
          "a graph can free only what a graph has allocated");
  return *memory;
}

struct AllocateCommand : BriefCommand {
  explicit AllocateCommand(Allocation& memory)
      : BriefCommand(Operation::Kind::allocate), memory(memory.shared_from_this()) {}
  void run(Work& work) const override { machine().observers.on_allocate_in_stream(work, *memory); }
  AllocationPointer memory;
};

void* allocate_in_stream(std::size_t bytes, Pool& pool, cudaStream_t stream) {
  if (bytes == 0) return nullptr;
  if (stream_of(stream).capture) {
    cudaMemAllocNodeParams parameters{.bytesize = bytes};
    parameters.poolProps.allocType = cudaMemAllocationTypePinned;
    parameters.poolProps.location.type = cudaMemLocationTypeDevice;
    const auto command = std::make_shared<GraphAllocateCommand>(parameters);
    submit(stream, command);
    return command->parameters.dptr;
  }
  if (pool.max_bytes != 0 && bytes > pool.max_bytes - pool.used) {
    fail(cudaErrorMemoryAllocation, "the pool would grow past its maxSize");
  }
  Allocation& memory = allocate_or_fail(MemoryKind::device, bytes);
  sources()[&memory] = {handles().share(pool)};
  pool.add(bytes);
  submit(stream, std::make_shared<AllocateCommand>(memory));
  return pointer_to(memory.address);
}

std::uint64_t& counter_of(Pool& pool, cudaMemPoolAttr attribute) {
  switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold:
      return pool.release_threshold;
    case cudaMemPoolAttrReservedMemCurrent:
      return pool.reserved;
    case cudaMemPoolAttrReservedMemHigh:
      return pool.reserved_high;
    case cudaMemPoolAttrUsedMemCurrent:
      return pool.used;
    case cudaMemPoolAttrUsedMemHigh:
      return pool.used_high;
    default:
      fail(cudaErrorInvalidValue, "there is no such attribute");
  }
}

int* reuse_policy_of(Pool& pool, cudaMemPoolAttr attribute) {
  const unsigned index = attribute - cudaMemPoolReuseFollowEventDependencies;
  return index < pool.reuse.size() ? &pool.reuse[index] : nullptr;
}

void set_counter(Pool& pool, cudaMemPoolAttr attribute, const void* given) {
  std::uint64_t& counter = counter_of(pool, attribute);
  const std::uint64_t value = input(static_cast<const std::uint64_t*>(given));
  require(&counter != &pool.used && &counter != &pool.reserved, "the attribute cannot be set");
  require(&counter == &pool.release_threshold || value == 0, "a high mark can only be reset to 0");
  counter = value;
  pool.add(0);
}

cudaMemPoolAttr as_pool_attribute(cudaGraphMemAttributeType attribute) {
  switch (attribute) {
    case cudaGraphMemAttrUsedMemCurrent:
      return cudaMemPoolAttrUsedMemCurrent;
    case cudaGraphMemAttrUsedMemHigh:
      return cudaMemPoolAttrUsedMemHigh;
    case cudaGraphMemAttrReservedMemCurrent:
      return cudaMemPoolAttrReservedMemCurrent;
    case cudaGraphMemAttrReservedMemHigh:
      return cudaMemPoolAttrReservedMemHigh;
    default:
      fail(cudaErrorInvalidValue, "there is no such attribute");
  }
}

}  // namespace

bool is_stream_ordered(const Allocation& allocation) { return sources().contains(&allocation); }

bool belongs_to_graph(const Allocation& allocation) {
  return is_stream_ordered(allocation) && sources()[&allocation].has_node;
}

bool free_is_enqueued(const Allocation& allocation) {
  return is_stream_ordered(allocation) && sources()[&allocation].free_is_enqueued;
}

void free_allocation(Allocation& allocation, const Origin& origin) {
  if (is_stream_ordered(allocation)) {
    Source& source = sources()[&allocation];
    source.free_is_enqueued = false;
    source.pool->used -= allocation.allocated_size;
    source.pool->trim_to(source.pool->release_threshold);
    if (source.has_node) {
      allocation.freed_at = origin;
      return set_usable(allocation, false);
    }
    sources().erase(&allocation);
  }
  machine().memory.release(allocation, origin);
}

GraphAllocateCommand::GraphAllocateCommand(const cudaMemAllocNodeParams& given)
    : BriefCommand(Operation::Kind::allocate, cudaGraphNodeTypeMemAlloc),
      parameters{given.poolProps, nullptr, 0, given.bytesize},
      memory(reserve_for_graph(given).shared_from_this()) {
  parameters.dptr = pointer_to(memory->address);
}

GraphAllocateCommand::~GraphAllocateCommand() {
  sources()[memory.get()].has_node = false;
  if (!memory->freed) return;  // it outlives its graph
  sources().erase(memory.get());
  set_usable(*memory, true);
  machine().memory.release(*memory, Origin(memory->freed_at));
}

void GraphAllocateCommand::run(Work& work) const {
  if (!memory->freed) free_allocation(*memory, origin);  // cudaGraphInstantiateFlagAutoFreeOnLaunch
  graph_pool().add(memory->allocated_size);
  set_usable(*memory, true);
  memory->fill({0, memory->size}, unset_byte);
  machine().observers.on_allocate_in_stream(work, *memory);
}

FreeCommand::FreeCommand(void* pointer, bool in_graph)
    : BriefCommand(Operation::Kind::free, cudaGraphNodeTypeMemFree),
      memory(memory_to_free(pointer, in_graph).shared_from_this()) {}

void FreeCommand::run(Work& work) const {
  if (!memory->freed) {
    machine().observers.on_free_in_stream(work, *memory);
    free_allocation(*memory, origin);
  } else {
    machine().observers.on_undefined_use(
        Diagnostic{Problem::bad_free, origin.line(), "double free of " + describe_region(*memory),
                   allocation_notes(*memory), "free each allocation once"});
  }
}

}  // namespace emulator::runtime

using namespace emulator;
using namespace emulator::runtime;

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return api_call(__func__, [&] {
    output(pointer) = nullptr;
    *pointer = allocate_in_stream(bytes, current_pool(), stream);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return api_call(__func__, [&] {
    output(pointer) = nullptr;
    *pointer = allocate_in_stream(bytes, pool_of(pool), stream);
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api_call(__func__, [&] {
    if (pointer == nullptr) return;
    const auto command =
        std::make_shared<FreeCommand>(pointer, stream_of(stream).capture != nullptr);
    const WorkPointer work = submit(stream, command);
    if (work != nullptr && !work->finished && is_stream_ordered(*command->memory)) {
      sources()[command->memory.get()].free_is_enqueued = true;
    }
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api_call(__func__, [&] {
    check_device(device);
    output(pool) = &default_pool();
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return api_call(__func__, [&] {
    check_device(device);
    output(pool) = &current_pool();
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return api_call(__func__, [&] {
    check_device(device);
    state<Pools>().chosen = handles().share(pool_of(pool));
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* result, const cudaMemPoolProps* properties) {
  return api_call(__func__, [&] {
    check_location(input(properties).location);
    if (properties->allocType != cudaMemAllocationTypePinned) unsupported("that allocation type");
    cudaMemPool_t& pool = output(result);
    pool = &handles().make<Pool>();
    pool->max_bytes = properties->maxSize;
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api_call(__func__, [&] {
    require(&pool_of(pool) != &default_pool(), "the default pool cannot be destroyed");
    handles().destroy(pool);
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes) {
  return api_call(__func__, [&] { pool_of(pool).trim_to(bytes); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api_call(__func__, [&] {
    if (int* policy = reuse_policy_of(pool_of(pool), attribute)) {
      *policy = input(static_cast<int*>(value));
    } else {
      set_counter(*pool, attribute, value);
    }
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api_call(__func__, [&] {
    if (const int* policy = reuse_policy_of(pool_of(pool), attribute)) {
      output(static_cast<int*>(value)) = *policy;
    } else {
      output(static_cast<std::uint64_t*>(value)) = counter_of(*pool, attribute);
    }
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list, size_t count) {
  return api_call(__func__, [&] {
    pool_of(pool);
    for (const cudaMemAccessDesc& access : std::span(&input(list), count)) {
      check_location(access.location);
      require(access.flags == cudaMemAccessFlagsProtReadWrite, "a pool's own device keeps access");
    }
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return api_call(__func__, [&] {
    pool_of(pool);
    check_location(input(location));
    output(flags) = cudaMemAccessFlagsProtReadWrite;
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return api_call(__func__, [&] {
    check_device(device);
    graph_pool().trim_to(0);
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return api_call(__func__, [&] {
    check_device(device);
    output(static_cast<std::uint64_t*>(value)) =
        counter_of(graph_pool(), as_pool_attribute(attribute));
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return api_call(__func__, [&] {
    check_device(device);
    set_counter(graph_pool(), as_pool_attribute(attribute), value);
  });
}
