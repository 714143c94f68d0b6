#include "memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <deque>
#include <map>
#include <new>

#include "emulator/launch.hpp"
#include "runtime.hpp"

namespace emulator {
namespace {

constexpr std::size_t guard_bytes = std::size_t{16} << 20;
constexpr std::size_t remembered_frees = 256;
constexpr int open_pages = PROT_READ | PROT_WRITE;

struct Memory {
  std::map<const char*, Region> regions;  // by the end of the rear guard
  std::deque<Region*> freed;              // kept, so that a use after free can be named
  std::size_t used = 0;
  int openings = 0;
  bool unfinished_work = false;
};

Memory& memory() { return forever<Memory>(); }

bool on_device(Kind kind) { return kind != Kind::pinned && kind != Kind::shared; }

int protection_for(const Region& region) {
  if (region.freed) return PROT_NONE;
  if (memory().openings > 0) return open_pages;
  if (region.kind == Kind::device) return PROT_NONE;
  if (region.kind != Kind::managed || !memory().unfinished_work) return open_pages;
  if (region.kernel_wrote || !settings().concurrent_managed_access) return PROT_NONE;
  return region.kernel_read ? PROT_READ : open_pages;
}

void protect(Region& region, int protection) {
  if (protection != region.protection) mprotect(region.begin, region.capacity, protection);
  region.protection = protection;
}

void settle_all() {
  for (auto& [end, region] : memory().regions) protect(region, protection_for(region));
}

[[gnu::destructor]] void report_leaks() {
  if (!settings().checking) return;
  for (const auto& [end, region] : memory().regions) {
    if (region.freed || region.kind == Kind::shared) continue;
    report("a leak: " + describe(region) + " never freed",
           {"allocated at " + describe_code(region.allocated_at)});
  }
}

}  // namespace

Region* allocate(Kind kind, std::size_t size) {
  catch_page_faults();
  if (size > (on_device(kind) ? free_bytes() : settings().memory_bytes)) return nullptr;
  const std::size_t page = getpagesize();
  const std::size_t capacity = (size + page - 1) / page * page;
  void* mapping = mmap(nullptr, capacity + 2 * guard_bytes, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  char* begin = static_cast<char*>(mapping) + guard_bytes;
  Region& region = memory().regions[begin + capacity + guard_bytes] = {kind, begin, size, capacity};
  if (settings().checking) region.allocated_at = call_stack();
  if (on_device(kind)) memory().used += size;
  const Opened opened(&region);
  std::memset(begin, poison_byte, capacity);
  return &region;
}

void release(Region& region) {
  if (on_device(region.kind)) memory().used -= region.size;
  region.freed = true;
  region.shadow = {};
  madvise(region.begin, region.capacity, MADV_DONTNEED);
  protect(region, PROT_NONE);
  memory().freed.push_back(&region);
  if (memory().freed.size() <= remembered_frees) return;
  const Region& oldest = *memory().freed.front();
  memory().freed.pop_front();
  munmap(oldest.begin - guard_bytes, oldest.capacity + 2 * guard_bytes);
  memory().regions.erase(oldest.begin + oldest.capacity + guard_bytes);
}

std::size_t free_bytes() { return settings().memory_bytes - memory().used; }

Region* region_near(const void* address) {
  const auto found = memory().regions.upper_bound(static_cast<const char*>(address));
  if (found == memory().regions.end() || address < found->second.begin - guard_bytes) {
    return nullptr;
  }
  return &found->second;
}

std::string describe(const Region& region) {
  constexpr std::array kinds{"device", "managed", "pinned", "Thrust's", "shared"};
  if (region.kind == Kind::variables) return "a __device__ variable";
  return std::to_string(region.size) + " bytes of " + kinds.at(static_cast<int>(region.kind)) +
         " memory" + (region.name != nullptr ? std::string(" (") + region.name + ")" : "");
}

void report_stray_access(const std::string& access, const void* address, const Region* region) {
  if (region == nullptr) {
    report("a host pointer, or a wild one, used in a kernel: " + access, {describe_here()});
  }
  if (region->freed) {
    report("use after free: " + access + " in " + describe(*region), {describe_here()});
  }
  const std::ptrdiff_t offset = static_cast<const char*>(address) - region->begin;
  report("out of bounds: " + access + " at byte " + std::to_string(offset) + " of " +
             describe(*region),
         {describe_here()});
}

void open_memory() {
  if (memory().openings++ == 0) settle_all();
}

void close_memory() {
  if (--memory().openings == 0) settle_all();
}

Opened::Opened(Region* region) : region_(region) {
  if (region_ != nullptr) protect(*region_, open_pages);
}

Opened::~Opened() {
  if (region_ != nullptr) protect(*region_, protection_for(*region_));
}

void note_launch() { memory().unfinished_work = true; }

void synchronize() {
  if (!memory().unfinished_work || in_kernel) return;
  memory().unfinished_work = false;
  for (auto& [end, region] : memory().regions) region.kernel_read = region.kernel_wrote = false;
  settle_all();
}

LibraryCall::LibraryCall() {
  device_mutex.lock();
  const Unwatched unwatched;
  open_memory();
}

LibraryCall::~LibraryCall() {
  {
    const Unwatched unwatched;
    synchronize();
    close_memory();
  }
  device_mutex.unlock();
}

void* library_allocate(std::size_t bytes) {
  const Call call;
  const Region* region = allocate(Kind::library, bytes);
  if (region == nullptr) throw std::bad_alloc();
  return region->begin;
}

void library_free(void* memory) {
  const Call call;
  release(*region_near(memory));
}

}  // namespace emulator
