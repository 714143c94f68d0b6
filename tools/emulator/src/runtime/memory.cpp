#include "runtime/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "engine/describe.hpp"
#include "runtime/stream.hpp"
#include "support/text.hpp"

namespace emulator::runtime {
namespace {

constexpr std::size_t pitch_alignment = 512;

struct LostInReset {};  // on an allocation

void* allocate_pointer(MemoryKind kind, std::size_t bytes, unsigned flags = 0) {
  forbid_during_capture();
  scheduler().settle_nearly_done_work();
  if (bytes == 0) return nullptr;
  Allocation& allocation = allocate_or_fail(kind, bytes);
  allocation.flags = flags;
  return pointer_to(allocation.address);
}

cudaError_t allocate_for(const char* name, void** result, MemoryKind kind, std::size_t bytes,
                         unsigned flags) {
  return api_call(name, [&] {
    output(result) = nullptr;
    const unsigned pinned_flags =
        cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
    require(kind == MemoryKind::managed ? flags == cudaMemAttachGlobal || flags == cudaMemAttachHost
                                        : (flags & ~pinned_flags) == 0,
            "the flags are not valid for this kind of memory");
    *result = allocate_pointer(kind, bytes, flags);
  });
}

cudaPitchedPtr allocate_pitched(std::size_t width, std::size_t height, std::size_t depth) {
  const std::size_t units = width / pitch_alignment + (width % pitch_alignment != 0);
  const std::size_t pitch = saturating_product(units, pitch_alignment);
  const std::size_t bytes = saturating_product(saturating_product(pitch, height), depth);
  return {allocate_pointer(MemoryKind::device, bytes), pitch, width, height};
}

cudaError_t free_pointer(const char* name, void* pointer, bool pinned) {
  return api_call(name, [&] {
    if (pointer == nullptr) return;
    forbid_during_capture();
    if (is_stream_ordered(allocation_to_free(pointer, pinned))) {
      scheduler().run_until_complete(
          WorkList(scheduler().last_of_each_chain()));  // freeing such memory is no wait
    } else {
      wait_for_device();
    }
    // Another thread may have freed it in the meantime.
    free_allocation(allocation_to_free(pointer, pinned), call_origin());
  });
}

Allocation& page_locked_memory_at(const void* pointer) {
  Allocation* allocation = machine().memory.find(address_of(pointer));
  require(allocation != nullptr && allocation->host_can_reach(),
          "the pointer is not to page-locked host memory");
  return *allocation;
}

}  // namespace

bool is_mapped(std::uint64_t address, std::size_t bytes) {
  const std::uint64_t skipped = address % getpagesize();
  return bytes < UINT64_MAX / 2 &&
         msync(pointer_to(address - skipped), bytes + skipped, MS_ASYNC) == 0;
}

std::uint64_t saturating_product(std::uint64_t a, std::uint64_t b) {
  std::uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

Allocation& allocate_or_fail(MemoryKind kind, std::uint64_t bytes) {
  machine().memory.forget_old();
  Allocation* allocation = machine().memory.allocate(kind, bytes, call_origin());
  if (allocation == nullptr) {
    fail(cudaErrorMemoryAllocation,
         fmt::format("the device does not have {} free", counted(bytes, "byte")));
  }
  return *allocation;
}

Allocation& allocation_to_free(void* pointer, bool pinned) {
  Allocation* allocation = machine().memory.nearest(address_of(pointer));
  if (allocation == nullptr || allocation->kind == MemoryKind::registered) {
    fail_as_misuse("invalid free: the pointer did not come from one of CUDA's allocating calls",
                   "free memory from malloc with free, and from new with delete");
  }
  const auto refuse = [&](const std::string& reason, const char* fix) {
    fail_as_misuse(reason, fix, allocation_notes(*allocation));
  };
  const std::string what = describe_region(*allocation);
  if (allocation->is_variable) {
    refuse("invalid free: the pointer is to " + what, "a variable is never freed");
  }
  if (allocation->address != address_of(pointer)) {
    refuse("invalid free: the pointer is not to the start of " + what,
           "keep the pointer that the allocating call gave, and free that");
  }
  // A destructor may well come after a reset, and mean no harm.
  require(allocation->attachments.find<LostInReset>() == nullptr,
          "cudaDeviceReset has freed the memory already");
  if (allocation->freed || free_is_enqueued(*allocation)) {
    refuse("double free of " + what, "free each allocation once");
  }
  if (allocation->kind == MemoryKind::heap) {
    refuse("invalid free: the memory is from malloc or new in a kernel", "free it in a kernel");
  }
  if ((allocation->kind == MemoryKind::pinned) != pinned) {
    refuse("invalid free of " + what,
           pinned ? "free it with cudaFree" : "free it with cudaFreeHost");
  }
  return *allocation;
}

void free_all_memory() {
  std::vector<Allocation*> live;
  for (const auto& [address, allocation] : machine().memory.all()) {
    if (!allocation->freed && !allocation->is_variable) live.push_back(allocation.get());
  }
  for (Allocation* allocation : live) {
    free_allocation(*allocation, call_origin());
    allocation->attachments.get<LostInReset>();
  }
}

}  // namespace emulator::runtime

using namespace emulator;
using namespace emulator::runtime;

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return allocate_for(__func__, pointer, MemoryKind::device, bytes, 0);
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return allocate_for(__func__, pointer, MemoryKind::managed, bytes, flags);
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return allocate_for(__func__, pointer, MemoryKind::pinned, bytes, cudaHostAllocDefault);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return allocate_for(__func__, pointer, MemoryKind::pinned, bytes, flags);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return api_call(__func__, [&] {
    output(pointer) = nullptr;
    output(pitch) = 0;
    const cudaPitchedPtr made = allocate_pitched(width, height, 1);
    *pointer = made.ptr;
    *pitch = made.pitch;
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return api_call(__func__, [&] {
    output(pointer) = {};
    *pointer = allocate_pitched(extent.width, extent.height, extent.depth);
  });
}

cudaError_t cudaFree(void* pointer) { return free_pointer(__func__, pointer, false); }
cudaError_t cudaFreeHost(void* pointer) { return free_pointer(__func__, pointer, true); }

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return api_call(__func__, [&] {
    forbid_during_capture();
    const unsigned valid = cudaHostRegisterPortable | cudaHostRegisterMapped |
                           cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
    require((flags & ~valid) == 0, "the flags are not valid for registered memory");
    const std::uint64_t first = address_of(pointer);
    require(pointer != nullptr && bytes != 0 && is_mapped(first, bytes),
            "the range is empty, or is not the host's memory");
    for (const auto& [address, other] : machine().memory.all()) {
      if (other->freed || address >= first + bytes || address + other->size <= first) continue;
      require(other->kind == MemoryKind::registered, "the memory is from one of CUDA's own calls");
      fail(cudaErrorHostMemoryAlreadyRegistered, "part of the range is registered already");
    }
    machine().memory.register_host_memory(pointer, bytes, call_origin()).flags = flags;
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api_call(__func__, [&] {
    forbid_during_capture();
    wait_for_device();
    Allocation* allocation = machine().memory.find(address_of(pointer));
    if (allocation == nullptr || allocation->kind != MemoryKind::registered) {
      fail(cudaErrorHostMemoryNotRegistered, "the pointer was not given to cudaHostRegister");
    }
    require(allocation->address == address_of(pointer), "the pointer is not the range's start");
    machine().memory.release(*allocation, call_origin());
  });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  return api_call(__func__, [&] {
    require(flags == 0, "the flags must be 0");
    page_locked_memory_at(on_host);
    output(on_device) = on_host;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  // With unified addressing, all page-locked memory is mapped.
  return api_call(__func__, [&] {
    output(flags) = page_locked_memory_at(pointer).flags | cudaHostAllocMapped;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* result, const void* pointer) {
  return api_call(__func__, [&] {
    void* const same = const_cast<void*>(pointer);
    const Allocation* allocation = machine().memory.find(address_of(pointer));
    if (allocation == nullptr) {
      output(result) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
    } else if (!allocation->host_can_reach()) {
      output(result) = {cudaMemoryTypeDevice, 0, same, nullptr};
    } else {
      const bool managed = allocation->kind == MemoryKind::managed;
      output(result) = {managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost, 0, same, same};
    }
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return api_call(__func__, [&] {
    if (free != nullptr) *free = machine().memory.free_bytes();
    if (total != nullptr) *total = machine().memory.total_bytes();
  });
}
