#include "engine/host_arena.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>

namespace emulator {
namespace {

std::uint64_t span_of(std::uint64_t bytes) {
  return round_up(bytes, HostArena::margin) + 2 * HostArena::margin;
}

std::optional<HostArena::Piece> map_twice_with_no_file(std::uint64_t bytes) {
  void* const first = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (first == MAP_FAILED) return {};
  void* const second = mremap(first, 0, bytes, MREMAP_MAYMOVE);
  if (second != MAP_FAILED)
    return {{static_cast<std::byte*>(first), static_cast<std::byte*>(second)}};
  munmap(first, bytes);
  return {};
}

// A file in memory says which of its pages have been touched, and qemu-user can map one twice. But
// `ulimit -f` holds for it as for any other file.
std::optional<HostArena::Piece> map_twice(std::uint64_t bytes) {
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur)
    return map_twice_with_no_file(bytes);
  const int file = memfd_create("cuda-emulator", MFD_CLOEXEC);
  const bool has_room = file >= 0 && ftruncate(file, static_cast<off_t>(bytes)) == 0;
  const auto map = [&] {
    return has_room ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                    : MAP_FAILED;
  };
  void* const first = map();
  void* const second = first != MAP_FAILED ? map() : MAP_FAILED;
  const std::shared_ptr<const int> owner(new int(file), [](const int* opened) {
    close(*opened);
    delete opened;
  });
  if (second != MAP_FAILED)
    return {{static_cast<std::byte*>(first), static_cast<std::byte*>(second), owner}};
  if (first != MAP_FAILED) munmap(first, bytes);
  return {};
}

}  // namespace

std::optional<HostArena::Piece> HostArena::take(std::uint64_t bytes) {
  const std::uint64_t span = span_of(bytes);
  if (room_ < span) {
    const std::uint64_t size = std::max(span, large_bytes);
    const std::optional<Piece> mapped = map_twice(size);
    if (!mapped) return {};
    next_ = *mapped;
    room_ = size;
  }
  // Closed margins show the host's own overruns, but each takes one of the process's mappings.
  constexpr unsigned max_guarded_pieces = 8192;
  if (guarded_pieces_ < max_guarded_pieces) {
    ++guarded_pieces_;
    mprotect(next_.programs_view, margin, PROT_NONE);
    mprotect(next_.programs_view + span - margin, margin, PROT_NONE);
  }
  Piece taken{next_.programs_view + margin, next_.emulators_view + margin, next_.file};
  next_ = {next_.programs_view + span, next_.emulators_view + span};
  room_ -= span;
  return taken;
}

void HostArena::give_back(const Piece& piece, std::uint64_t bytes) {
  madvise(piece.emulators_view - margin, span_of(bytes), MADV_REMOVE);
  mprotect(piece.programs_view - margin, span_of(bytes), PROT_NONE);
}

std::vector<Range> HostArena::untouched_in(const Piece& piece, Range bytes) {
  std::vector<Range> holes;
  const std::uint64_t page = getpagesize();
  for (std::uint64_t at = bytes.first; at < bytes.end();) {
    const off_t data = lseek(*piece.file, static_cast<off_t>(margin + at), SEEK_DATA);
    if (data < 0 && errno != ENXIO) break;  // ENXIO means that there is no more data
    const std::uint64_t end =
        data < 0 ? bytes.end() : std::min<std::uint64_t>(data - margin, bytes.end());
    if (end > at) holes.push_back({at, end - at});
    at = end + page;
  }
  return holes;
}

}  // namespace emulator
