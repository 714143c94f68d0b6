// Advice and prefetching. Pages have nowhere to move, so these calls refuse what a device would
// refuse, and keep what they are told for cudaMemRangeGetAttribute.
#include <algorithm>

#include "runtime/device.hpp"
#include "runtime/memory.hpp"
#include "runtime/stream.hpp"

namespace emulator::runtime {
namespace {

constexpr std::uint64_t page_bytes = 4096;

struct Page {
  int read_mostly = 0;
  int preferred = cudaInvalidDeviceId;
  int prefetched_to = cudaInvalidDeviceId;
  int accessed_by_device = 0;
  int accessed_by_host = 0;
};

// One setting of a range, which holds until a later one changes it.
struct Setting {
  int Page::* field;
  std::uint64_t first_page;
  std::uint64_t end_page;
  int value;
};
struct Settings : std::vector<Setting> {};

class ManagedRange {
 public:
  ManagedRange(const void* pointer, std::size_t bytes)
      : first_(address_of(pointer) / page_bytes),
        end_((address_of(pointer) + bytes + page_bytes - 1) / page_bytes),
        allocation_(machine().memory.find(address_of(pointer))) {
    require(allocation_ != nullptr && allocation_->kind == MemoryKind::managed,
            "the pointer is not to managed memory");
    require(bytes != 0 && allocation_->holds(address_of(pointer), bytes),
            "the range is empty, or runs past the end of its allocation");
  }

  void set(int Page::* field, int value) const {
    Settings& settings = allocation_->attachments.get<Settings>();
    std::erase_if(settings, [&](const Setting& old) {
      return old.field == field && old.first_page >= first_ && old.end_page <= end_;
    });
    settings.push_back({field, first_, end_, value});
  }

  // The value that all the pages have, or the default if they differ.
  [[nodiscard]] int get(int Page::* field) const {
    const int initial = Page{}.*field;
    std::vector<int> values(end_ - first_, initial);
    for (const Setting& setting : allocation_->attachments.get<Settings>()) {
      if (setting.field != field) continue;
      const std::uint64_t end = std::min(end_, setting.end_page);
      for (auto page = std::max(first_, setting.first_page); page < end; ++page) {
        values[page - first_] = setting.value;
      }
    }
    return std::ranges::count(values, values[0]) == std::ssize(values) ? values[0] : initial;
  }

 private:
  std::uint64_t first_;
  std::uint64_t end_;
  Allocation* allocation_;
};

struct PrefetchCommand : BriefCommand {
  PrefetchCommand(const void* pointer, std::size_t count, bool to_device)
      : BriefCommand(Operation::Kind::prefetch),
        memory(machine().memory.find(address_of(pointer))->shared_from_this()),
        bytes{memory->index_of(address_of(pointer)), count},
        to_device(to_device) {}
  void run(Work& work) const override {
    if (!memory->freed) machine().observers.on_prefetch(work, *memory, bytes, to_device);
  }

  AllocationPointer memory;
  Range bytes;
  bool to_device;
};

void require_paging() {
  if (properties().concurrentManagedAccess != 0) return;
  fail(cudaErrorInvalidDevice, "the device does not have concurrentManagedAccess",
       "make the call only if cudaDevAttrConcurrentManagedAccess is 1");
}

int device_at(cudaMemLocation location) {
  require(location.type != cudaMemLocationTypeInvalid, "the location has no type");
  if (location.type != cudaMemLocationTypeDevice) return cudaCpuDeviceId;
  check_device(location.id);
  require_paging();
  return location.id;
}

int type_of_location(int device) {
  if (device == cudaInvalidDeviceId) return cudaMemLocationTypeInvalid;
  return device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
}

void get_attribute(void* data, std::size_t bytes, cudaMemRangeAttribute attribute,
                   const ManagedRange& range) {
  require(bytes != 0 && bytes % sizeof(int) == 0, "the result's size must be a multiple of 4");
  int* result = &output(static_cast<int*>(data));
  const std::size_t count = bytes / sizeof(int);
  int* const end = result + count;
  switch (attribute) {
    case cudaMemRangeAttributeReadMostly:
      *result = range.get(&Page::read_mostly);
      return;
    case cudaMemRangeAttributePreferredLocation:
    case cudaMemRangeAttributePreferredLocationId:
      *result = range.get(&Page::preferred);
      return;
    case cudaMemRangeAttributePreferredLocationType:
      *result = type_of_location(range.get(&Page::preferred));
      return;
    case cudaMemRangeAttributeLastPrefetchLocation:
    case cudaMemRangeAttributeLastPrefetchLocationId:
      *result = range.get(&Page::prefetched_to);
      return;
    case cudaMemRangeAttributeLastPrefetchLocationType:
      *result = type_of_location(range.get(&Page::prefetched_to));
      return;
    case cudaMemRangeAttributeAccessedBy:
      std::fill(result, end, cudaInvalidDeviceId);
      if (range.get(&Page::accessed_by_device) != 0) *result++ = 0;
      if (range.get(&Page::accessed_by_host) != 0 && result != end) *result = cudaCpuDeviceId;
      return;
    default:
      require(false, "there is no such attribute");
  }
}

}  // namespace
}  // namespace emulator::runtime

using namespace emulator;
using namespace emulator::runtime;

cudaError_t CUDA_13_FORM(cudaMemPrefetchAsync)(const void* pointer, size_t bytes,
                                               cudaMemLocation location, unsigned flags,
                                               cudaStream_t stream) {
  return api_call("cudaMemPrefetchAsync", [&] {
    const ManagedRange range(pointer, bytes);
    require(flags == 0, "the flags must be 0");
    require_paging();
    const int device = device_at(location);
    submit(stream, std::make_shared<PrefetchCommand>(pointer, bytes, device != cudaCpuDeviceId));
    range.set(&Page::prefetched_to, device);
  });
}

cudaError_t CUDA_13_FORM(cudaMemAdvise)(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                                        cudaMemLocation location) {
  return api_call("cudaMemAdvise", [&] {
    const ManagedRange range(pointer, bytes);
    switch (advice) {
      case cudaMemAdviseSetReadMostly:
      case cudaMemAdviseUnsetReadMostly:
        return range.set(&Page::read_mostly, advice == cudaMemAdviseSetReadMostly);
      case cudaMemAdviseSetPreferredLocation:
        return range.set(&Page::preferred, device_at(location));
      case cudaMemAdviseUnsetPreferredLocation:
        return range.set(&Page::preferred, cudaInvalidDeviceId);
      case cudaMemAdviseSetAccessedBy:
      case cudaMemAdviseUnsetAccessedBy:
        return range.set(
            device_at(location) == 0 ? &Page::accessed_by_device : &Page::accessed_by_host,
            advice == cudaMemAdviseSetAccessedBy);
      default:
        require(false, "there is no such advice");
    }
  });
}

cudaError_t cudaMemRangeGetAttribute(void* data, size_t data_bytes, cudaMemRangeAttribute attribute,
                                     const void* pointer, size_t bytes) {
  return api_call(__func__, [&] { get_attribute(data, data_bytes, attribute, {pointer, bytes}); });
}

cudaError_t cudaMemRangeGetAttributes(void** data, size_t* sizes, cudaMemRangeAttribute* attributes,
                                      size_t count, const void* pointer, size_t bytes) {
  return api_call(__func__, [&] {
    require(data != nullptr && sizes != nullptr && attributes != nullptr, "an array is null");
    for (size_t i = 0; i < count; ++i) {
      get_attribute(data[i], sizes[i], attributes[i], {pointer, bytes});
    }
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes,
                                     unsigned flags) {
  return api_call(__func__, [&] {
    Allocation* allocation = machine().memory.find(address_of(pointer));
    require(allocation != nullptr && allocation->kind == MemoryKind::managed &&
                allocation->address == address_of(pointer) &&
                (bytes == 0 || bytes == allocation->size),
            "the range is not the whole of a managed allocation");
    require(
        flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
            (flags == cudaMemAttachSingle && &stream_of(stream) != &stream_of(cudaStreamLegacy)),
        "the flags are not valid for this stream");
    submit(stream, std::make_shared<Command>());
    allocation->flags = flags;
  });
}
