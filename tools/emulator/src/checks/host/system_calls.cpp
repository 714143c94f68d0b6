// Stands in front of the C library's functions that hand a buffer to Linux. C++ streams end up here
// too. cmake/exports.map lists them all.
#undef _FORTIFY_SOURCE  // which would define some of them inline

#include "checks/host/system_calls.hpp"

#include <aio.h>
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <span>

#include "checks/host/checker.hpp"

namespace emulator::host {
namespace {

std::atomic<HostAccessChecker*> the_checker = nullptr;
std::atomic<bool> has_been_called = false;

Range addresses_of(const iovec& part) {
  return {reinterpret_cast<std::uint64_t>(part.iov_base), part.iov_len};
}

// The buffers of one call, for as long as it lasts.
class Buffers {
 public:
  Buffers(Touch touch, const iovec* parts, std::size_t count) {
    lend(touch, {parts, parts != nullptr ? count : 0});
  }
  Buffers(Touch touch, const void* buffer, std::size_t bytes)
      : only_{const_cast<void*>(buffer), bytes} {
    lend(touch, {&only_, 1});
  }
  Buffers(Touch touch, const msghdr* message)
      : Buffers(touch, message->msg_iov, message->msg_iovlen) {}
  Buffers(const Buffers&) = delete;
  ~Buffers() {
    const int saved_errno = errno;
    for (const Range addresses : lent_) the_checker.load()->take_back(addresses);
    errno = saved_errno;
  }

  // Linux goes on using them after the call, so their ends stay open for good.
  void abandon() { lent_.clear(); }

 private:
  void lend(Touch touch, std::span<const iovec> parts) {
    HostAccessChecker* checker = the_checker;
    for (const iovec& part : parts) {
      if (checker == nullptr || part.iov_len == 0 ||
          !checker->may_be_watched(addresses_of(part).first))
        continue;
      checker->lend_to_system(lent_.emplace_back(addresses_of(part)), touch);
    }
  }

  iovec only_{};
  std::vector<Range> lent_;
};

// The C library comes before the emulator, not after it, if a shared library brought that in.
void* find_original(const char* name) {
  void* next = dlsym(RTLD_NEXT, name);
  return next != nullptr ? next : dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), name);
}

template <auto& function, class... Arguments>
auto call_original(const char* name, Arguments... arguments) {
  // Not a guarded static, whose guard may itself make a system call.
  static constinit std::atomic<void*> original = nullptr;
  if (original == nullptr) original = find_original(name);
  return reinterpret_cast<decltype(&function)>(original.load())(arguments...);
}

}  // namespace

bool watch_system_calls(HostAccessChecker& checker) {
  the_checker = &checker;
  const int saved_errno = errno;
  std::ignore =
      reinterpret_cast<decltype(&read)>(dlsym(dlopen(nullptr, RTLD_LAZY), "read"))(-1, nullptr, 0);
  errno = saved_errno;
  return has_been_called;
}

}  // namespace emulator::host

using emulator::host::Buffers;
using emulator::host::call_original;
constexpr auto fills = emulator::host::Touch::write;
constexpr auto empties = emulator::host::Touch::read;

// STAND_IN(result, name, (parameters), (what makes its Buffers), arguments...)
#define STAND_IN(Result, name, parameters, buffers, ...) \
  extern "C" Result name parameters {                    \
    const Buffers lent buffers;                          \
    return call_original<name>(#name, __VA_ARGS__);      \
  }

extern "C" ssize_t read(int file, void* to, size_t bytes) {
  emulator::host::has_been_called = true;
  const Buffers lent(fills, to, bytes);
  return call_original<read>(__func__, file, to, bytes);
}

// clang-format off
STAND_IN(ssize_t, __read_chk, (int file, void* to, size_t bytes, size_t room), (fills, to, bytes), file, to, bytes, room)
STAND_IN(ssize_t, pread, (int file, void* to, size_t bytes, off_t at), (fills, to, bytes), file, to, bytes, at)
STAND_IN(ssize_t, pread64, (int file, void* to, size_t bytes, off_t at), (fills, to, bytes), file, to, bytes, at)
STAND_IN(ssize_t, __pread_chk, (int file, void* to, size_t bytes, off_t at, size_t room), (fills, to, bytes), file, to, bytes, at, room)
STAND_IN(ssize_t, __pread64_chk, (int file, void* to, size_t bytes, off_t at, size_t room), (fills, to, bytes), file, to, bytes, at, room)
STAND_IN(ssize_t, readv, (int file, const iovec* to, int count), (fills, to, std::max(count, 0)), file, to, count)
STAND_IN(ssize_t, preadv, (int file, const iovec* to, int count, off_t at), (fills, to, std::max(count, 0)), file, to, count, at)
STAND_IN(ssize_t, preadv64, (int file, const iovec* to, int count, off_t at), (fills, to, std::max(count, 0)), file, to, count, at)
STAND_IN(ssize_t, preadv2, (int file, const iovec* to, int count, off_t at, int flags), (fills, to, std::max(count, 0)), file, to, count, at, flags)
STAND_IN(ssize_t, preadv64v2, (int file, const iovec* to, int count, off_t at, int flags), (fills, to, std::max(count, 0)), file, to, count, at, flags)
STAND_IN(size_t, fread, (void* to, size_t size, size_t count, FILE* file), (fills, to, size * count), to, size, count, file)
STAND_IN(size_t, __fread_chk, (void* to, size_t room, size_t size, size_t count, FILE* file), (fills, to, size * count), to, room, size, count, file)
#undef fread_unlocked
STAND_IN(size_t, fread_unlocked, (void* to, size_t size, size_t count, FILE* file), (fills, to, size * count), to, size, count, file)
STAND_IN(ssize_t, recv, (int socket, void* to, size_t bytes, int flags), (fills, to, bytes), socket, to, bytes, flags)
STAND_IN(ssize_t, __recv_chk, (int socket, void* to, size_t bytes, size_t room, int flags), (fills, to, bytes), socket, to, bytes, room, flags)
STAND_IN(ssize_t, recvfrom, (int socket, void* to, size_t bytes, int flags, sockaddr* peer, socklen_t* size), (fills, to, bytes), socket, to, bytes, flags, peer, size)
STAND_IN(ssize_t, recvmsg, (int socket, msghdr* message, int flags), (fills, message), socket, message, flags)
STAND_IN(ssize_t, getrandom, (void* to, size_t bytes, unsigned flags), (fills, to, bytes), to, bytes, flags)

STAND_IN(ssize_t, write, (int file, const void* from, size_t bytes), (empties, from, bytes), file, from, bytes)
STAND_IN(ssize_t, pwrite, (int file, const void* from, size_t bytes, off_t at), (empties, from, bytes), file, from, bytes, at)
STAND_IN(ssize_t, pwrite64, (int file, const void* from, size_t bytes, off_t at), (empties, from, bytes), file, from, bytes, at)
STAND_IN(ssize_t, writev, (int file, const iovec* from, int count), (empties, from, std::max(count, 0)), file, from, count)
STAND_IN(ssize_t, pwritev, (int file, const iovec* from, int count, off_t at), (empties, from, std::max(count, 0)), file, from, count, at)
STAND_IN(ssize_t, pwritev64, (int file, const iovec* from, int count, off_t at), (empties, from, std::max(count, 0)), file, from, count, at)
STAND_IN(ssize_t, pwritev2, (int file, const iovec* from, int count, off_t at, int flags), (empties, from, std::max(count, 0)), file, from, count, at, flags)
STAND_IN(ssize_t, pwritev64v2, (int file, const iovec* from, int count, off_t at, int flags), (empties, from, std::max(count, 0)), file, from, count, at, flags)
STAND_IN(size_t, fwrite, (const void* from, size_t size, size_t count, FILE* file), (empties, from, size * count), from, size, count, file)
#undef fwrite_unlocked
STAND_IN(size_t, fwrite_unlocked, (const void* from, size_t size, size_t count, FILE* file), (empties, from, size * count), from, size, count, file)
STAND_IN(ssize_t, send, (int socket, const void* from, size_t bytes, int flags), (empties, from, bytes), socket, from, bytes, flags)
STAND_IN(ssize_t, sendto, (int socket, const void* from, size_t bytes, int flags, const sockaddr* peer, socklen_t size), (empties, from, bytes), socket, from, bytes, flags, peer, size)
STAND_IN(ssize_t, sendmsg, (int socket, const msghdr* message, int flags), (empties, message), socket, message, flags)
// clang-format on

// The C library declares these as noexcept, so running out of memory in one ends the program.
// NOLINTBEGIN(bugprone-exception-escape)
#define STAND_IN_FOR_AIO(name, Request, touch)                                                \
  extern "C" int name(Request* request) noexcept {                                            \
    Buffers(touch, const_cast<const void*>(request->aio_buf), request->aio_nbytes).abandon(); \
    return call_original<name>(#name, request);                                               \
  }
STAND_IN_FOR_AIO(aio_read, aiocb, fills)
STAND_IN_FOR_AIO(aio_read64, aiocb64, fills)
STAND_IN_FOR_AIO(aio_write, aiocb, empties)
STAND_IN_FOR_AIO(aio_write64, aiocb64, empties)

extern "C" long syscall(long number, ...) noexcept {
  std::array<long, 6> words{};
  std::va_list list;
  va_start(list, number);
  for (long& word : words) word = va_arg(list, long);
  va_end(list);
  const auto is_one_of = [&](std::initializer_list<long> numbers) {
    return std::ranges::count(numbers, number) != 0;
  };
  const bool has_parts = is_one_of({SYS_readv, SYS_preadv, SYS_writev, SYS_pwritev});
  const bool has_buffer =
      is_one_of({SYS_read, SYS_pread64, SYS_recvfrom, SYS_write, SYS_pwrite64, SYS_sendto});
  const auto touch =
      is_one_of({SYS_read, SYS_pread64, SYS_recvfrom, SYS_readv, SYS_preadv}) ? fills : empties;
  const auto* pointer =
      reinterpret_cast<const void*>(words[1]);  // NOLINT(performance-no-int-to-ptr)
  const Buffers whole(touch, pointer, has_buffer ? words[2] : 0);
  const Buffers parts(touch, static_cast<const iovec*>(pointer),
                      has_parts ? std::max(static_cast<int>(words[2]), 0) : 0);
  return call_original<syscall>(__func__, number, words[0], words[1], words[2], words[3], words[4],
                                words[5]);
}
// NOLINTEND(bugprone-exception-escape)
