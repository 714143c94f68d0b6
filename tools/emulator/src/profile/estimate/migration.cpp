// The emulator does not see the host's accesses, but Linux does: a page is in the program's own
// view of the memory only if the host has touched it since it was last taken out.
#include "profile/estimate/migration.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace emulator::profile {
namespace {

struct OnDevice : std::vector<bool> {
  explicit OnDevice(const Allocation& managed) : vector(managed.size / migrating_bytes + 1) {}
};

bool host_has_touched(std::uint64_t address) {
  static const int pagemap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  std::array<std::uint64_t, migrating_bytes / 4096> pages{};
  const std::uint64_t page_bytes = getpagesize();
  const auto first = static_cast<off_t>(address / page_bytes * sizeof pages[0]);
  return pread(pagemap, pages.data(), migrating_bytes / page_bytes * sizeof pages[0], first) > 0 &&
         std::ranges::any_of(pages, [](std::uint64_t page) { return page >> 63 != 0; });
}

// Small allocations share their pieces on a card, so each pays only for its own bytes.
double bytes_in(const Allocation& managed, std::uint64_t piece) {
  return static_cast<double>(std::min(migrating_bytes, managed.size - piece * migrating_bytes));
}

}  // namespace

double find_host_faults(const Allocation& managed, Range bytes, const Constants& constants) {
  OnDevice& on_device = managed.attachments.get<OnDevice>(managed);
  double cycles = 0;
  for_each_piece<migrating_bytes>(bytes, [&](std::uint64_t piece, Range) {
    if (!on_device[piece] || !host_has_touched(managed.address + piece * migrating_bytes)) return;
    on_device[piece] = false;
    cycles += bytes_in(managed, piece) * constants.host_faulted_byte;
  });
  return cycles;
}

double migrate(const Allocation& managed, Range bytes, Migration how, const Constants& constants) {
  const bool to_device = how != Migration::prefetch_to_host;
  const double byte =
      how == Migration::fault_to_device ? constants.faulted_byte : constants.prefetched_byte;
  double cycles = find_host_faults(managed, bytes, constants);
  OnDevice& on_device = managed.attachments.get<OnDevice>(managed);
  for_each_piece<migrating_bytes>(bytes, [&](std::uint64_t piece, Range) {
    if (on_device[piece] == to_device) return;
    on_device[piece] = to_device;
    cycles += bytes_in(managed, piece) * byte;
    const std::uint64_t address = managed.address + piece * migrating_bytes;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    madvise(reinterpret_cast<void*>(address), migrating_bytes, MADV_DONTNEED);
  });
  return cycles;
}

}  // namespace emulator::profile
