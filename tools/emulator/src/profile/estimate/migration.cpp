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

std::uint64_t bring(const Allocation& managed, Range bytes, bool to_device) {
  OnDevice& on_device = managed.attachments.get<OnDevice>(managed);
  std::uint64_t moved = 0;
  for_each_piece<migrating_bytes>(bytes, [&](std::uint64_t piece, Range) {
    const std::uint64_t address = managed.address + piece * migrating_bytes;
    if ((on_device[piece] && !host_has_touched(address)) != to_device) {
      moved += migrating_bytes;
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      madvise(reinterpret_cast<void*>(address), migrating_bytes, MADV_DONTNEED);
    }
    on_device[piece] = to_device;
  });
  return moved;
}

}  // namespace

std::uint64_t bring_to_device(const Allocation& managed, Range bytes) {
  return bring(managed, bytes, true);
}
std::uint64_t bring_to_host(const Allocation& managed, Range bytes) {
  return bring(managed, bytes, false);
}

}  // namespace emulator::profile
