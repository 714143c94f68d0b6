#include "engine/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <span>

#include "engine/observer.hpp"

namespace emulator {
namespace {

// Neither Linux nor the host's sanitizers put anything between here and 0x5500'0000'0000.
constexpr std::uint64_t first_device_address = 0x2000'0000'0000;
constexpr std::uint64_t margin = HostArena::margin;
constexpr std::size_t freed_allocations_kept = 4096;

// A smaller allocation gets its first value at once.
constexpr std::uint64_t lazy_on_device = 1 << 20;

bool counts_against_device(MemoryKind kind) {
  return kind != MemoryKind::pinned && kind != MemoryKind::registered;
}

AllocationPointer make_allocation(MemoryKind kind, std::uint64_t bytes, const Origin& origin) {
  auto allocation = std::make_shared<Allocation>();
  allocation->kind = kind;
  allocation->size = allocation->allocated_size = bytes;
  allocation->allocated_at = origin;
  return allocation;
}

void fill_lazily(Allocation& allocation, LazyFill::Fill fill) {
  allocation.first_value =
      std::make_unique<LazyFill>(allocation.data, allocation.size, std::move(fill));
  allocation.lazy = allocation.first_value.get();
}

std::span<std::uint64_t> words_of(std::byte* data, std::uint64_t bytes) {
  return {reinterpret_cast<std::uint64_t*>(data), round_up(bytes, 8) / 8};
}

// The host has had these bytes for a while. Only the pages that it has not touched get the pattern.
void give_pattern_late(const HostArena::Piece& piece, Range bytes) {
  for (const Range hole : HostArena::untouched_in(piece, bytes)) {
    for (std::uint64_t& word : words_of(piece.emulators_view + hole.first, hole.count)) {
      std::uint64_t zero = 0;  // another of the host's threads may be writing to it just now
      std::atomic_ref(word).compare_exchange_strong(zero, unset_pattern, std::memory_order_relaxed);
    }
  }
}

}  // namespace

const std::byte* Allocation::bytes_to_read(Range bytes) {
  if (lazy != nullptr) lazy->prepare(bytes);
  return data + bytes.first;
}

std::byte* Allocation::bytes_to_write(Range bytes) {
  ++version;
  if (lazy != nullptr) lazy->prepare_to_overwrite(bytes);
  if (lazy != nullptr && lazy->is_complete()) lazy = nullptr;
  return data + bytes.first;
}

void Allocation::fill(Range bytes, unsigned char value) {
  if (lazy != nullptr && lazy->is_untouched() && bytes.count == size && !host_can_reach()) {
    ++version;
    first_byte = value;
  } else {
    std::memset(bytes_to_write(bytes), value, bytes.count);
  }
}

Memory::Memory(const Observers& observers, std::uint64_t cards_bytes)
    : observers_(observers),
      total_bytes_(std::min<std::uint64_t>(cards_bytes,
                                           sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE))),
      next_device_address_(first_device_address) {}

bool Memory::place_on_device(Allocation& allocation) {
  const std::uint64_t size = allocation.size;
  if (size >= lazy_on_device) {
    void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return false;
    allocation.data = static_cast<std::byte*>(pages);
    fill_lazily(allocation, [&allocation](Range bytes) {
      std::memset(allocation.data + bytes.first, allocation.first_byte, bytes.count);
    });
  } else {
    allocation.data = static_cast<std::byte*>(std::aligned_alloc(64, round_up(size + 1, 64)));
    if (allocation.data == nullptr) return false;
    std::memset(allocation.data, unset_byte, size);
  }
  // An index that is far too large should not land in the next allocation.
  const bool is_one_of_many =
      allocation.kind == MemoryKind::heap || all_.size() >= freed_allocations_kept;
  const std::uint64_t gap = is_one_of_many ? margin : 256 * margin;
  allocation.address = next_device_address_ + gap;
  next_device_address_ = allocation.address + round_up(size, margin) + gap;
  return true;
}

bool Memory::place_on_host(Allocation& allocation) {
  const std::optional<HostArena::Piece> piece = host_arena_.take(allocation.size);
  if (!piece) return false;
  allocation.address = reinterpret_cast<std::uint64_t>(piece->programs_view);
  allocation.data = piece->emulators_view;
  if (allocation.size >= HostArena::large_bytes && piece->file) {
    fill_lazily(allocation, [piece = *piece](Range bytes) { give_pattern_late(piece, bytes); });
  } else {
    std::ranges::fill(words_of(allocation.data, allocation.size), unset_pattern);
  }
  return true;
}

bool Memory::place(Allocation& allocation) {
  return allocation.host_can_reach() ? place_on_host(allocation) : place_on_device(allocation);
}

Allocation& Memory::add(const AllocationPointer& allocation) {
  if (counts_against_device(allocation->kind)) used_bytes_ += allocation->size;
  if (allocation->kind == MemoryKind::heap) heap_bytes_ += allocation->size;
  all_[allocation->address] = allocation;
  observers_.on_allocate(*allocation);
  return *allocation;
}

Allocation* Memory::allocate(MemoryKind kind, std::uint64_t bytes, const Origin& origin) {
  if (bytes > (counts_against_device(kind) ? free_bytes() : total_bytes())) return nullptr;
  const AllocationPointer allocation = make_allocation(kind, bytes, origin);
  return place(*allocation) ? &add(allocation) : nullptr;
}

Allocation& Memory::allocate_variable(MemoryKind kind, ptx::Space space, std::uint64_t bytes,
                                      std::string name) {
  const AllocationPointer allocation = make_allocation(kind, bytes, {});
  allocation->space = space;
  allocation->name = std::move(name);
  allocation->is_variable = true;
  if (!place(*allocation)) throw std::bad_alloc();
  allocation->fill({0, bytes}, 0);
  return add(allocation);
}

Allocation& Memory::register_host_memory(void* pointer, std::uint64_t bytes, const Origin& origin) {
  const AllocationPointer allocation = make_allocation(MemoryKind::registered, bytes, origin);
  allocation->address = reinterpret_cast<std::uint64_t>(pointer);
  allocation->data = static_cast<std::byte*>(pointer);
  return add(allocation);
}

void Memory::release(Allocation& allocation, const Origin& origin) {
  allocation.freed_at = origin;
  observers_.on_release(allocation);
  freed_.push_back(allocation.shared_from_this());
  if (counts_against_device(allocation.kind)) used_bytes_ -= allocation.size;
  if (allocation.kind == MemoryKind::heap) heap_bytes_ -= allocation.size;
  if (allocation.kind == MemoryKind::registered) {
    all_.erase(allocation.address);  // the addresses are the program's again
  } else if (allocation.host_can_reach()) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    HostArena::give_back({reinterpret_cast<std::byte*>(allocation.address), allocation.data},
                         allocation.size);
  } else if (allocation.size >= lazy_on_device) {
    munmap(allocation.data, allocation.size);
  } else {
    std::free(allocation.data);
  }
  allocation.freed = true;
  allocation.size = 0;
  allocation.data = nullptr;
  allocation.lazy = nullptr;
  allocation.first_value.reset();
  allocation.attachments.clear();
}

void Memory::forget_old() {
  for (; freed_.size() > freed_allocations_kept; freed_.pop_front()) {
    if (freed_.front()->kind != MemoryKind::registered) all_.erase(freed_.front()->address);
    ++generation_;
  }
}

Allocation* Memory::find(std::uint64_t address) const {
  const auto after = all_.upper_bound(address);
  if (after == all_.begin()) return nullptr;
  Allocation* before = std::prev(after)->second.get();
  return before->holds(address, 1) ? before : nullptr;
}

Allocation* Memory::nearest(std::uint64_t address) const {
  Allocation* nearest = nullptr;
  std::uint64_t least_distance = UINT64_MAX;
  const auto consider = [&](Allocation& candidate, std::uint64_t distance) {
    // Beside memory that the host can reach lies the host's own.
    std::uint64_t reach = candidate.host_can_reach() ? margin : std::uint64_t{1} << 36;
    if (candidate.kind == MemoryKind::registered) reach = 64;
    if (distance > reach || distance >= least_distance) return;
    nearest = &candidate;
    least_distance = distance;
  };
  const auto after = all_.upper_bound(address);
  if (after != all_.begin()) {
    Allocation& before = *std::prev(after)->second;
    consider(before, address - std::min(address, before.address + before.allocated_size));
  }
  if (after != all_.end()) consider(*after->second, after->first - address);
  return nearest;
}

bool Memory::is_on_device(std::uint64_t address) const {
  return address >= first_device_address && address < next_device_address_;
}

}  // namespace emulator
