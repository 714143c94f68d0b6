#include "faults.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <sstream>

#include "image.hpp"
#include "scheduler.hpp"

namespace emulator {
namespace {

// Asks addr2line for the lines of these return addresses, inlined calls included.
std::vector<std::string> lines_of(const CallStack& stack) {
  Dl_info library{};
  dladdr(image().data(), &library);
  const bool is_program = library.dli_fbase == program_base();
  // The file goes by its descriptor, so that no name of the user's passes through a shell.
  const int file = open(is_program ? "/proc/self/exe" : library.dli_fname, O_RDONLY);
  std::ostringstream command;
  command << "addr2line -i -e /proc/self/fd/" << file << std::hex << " 0";
  for (const void* address : stack) {
    if (in_image(address)) command << ' ' << file_address(address) - 1;
  }
  std::vector<std::string> lines;
  // NOLINTNEXTLINE(bugprone-command-processor): the command holds only numbers
  if (std::FILE* answers = popen(command.str().c_str(), "r")) {
    std::array<char, 4096> line{};
    while (std::fgets(line.data(), line.size(), answers) != nullptr) {
      const std::string text = line.data();
      lines.push_back(text.substr(0, std::min(text.find(" (discriminator"), text.size() - 1)));
    }
    pclose(answers);
  }
  close(file);
  return lines;
}

std::string describe_place(uint3 place) {
  return "(" + std::to_string(place.x) + "," + std::to_string(place.y) + "," +
         std::to_string(place.z) + ")";
}

}  // namespace

CallStack call_stack() {
  std::array<void*, 32> frames{};
  CallStack stack(frames.begin(), frames.begin() + backtrace(frames.data(), frames.size()));
  return stack;
}

std::string describe_code(const CallStack& stack) {
  std::string text;
  int shown = 0;
  for (const std::string& line : lines_of(stack)) {
    const bool unknown = line.starts_with("??") || line.ends_with(":?");
    const bool library = line.find("/include/") != std::string::npos;
    if (unknown || library || text.ends_with(line) || shown == 3) continue;
    text += (shown++ == 0 ? "" : ", from ") + line;
  }
  return text.empty() ? "an unknown line" : text;
}

std::string describe_thread(std::uint32_t block_serial, unsigned thread) {
  return "block " +
         describe_place(place_in(block.grid->blocks, block_serial - block.first_serial)) +
         ", thread " + describe_place(place_in(block.grid->threads, thread));
}

std::string describe_here() {
  const std::string line = "at " + describe_code(call_stack());
  if (!in_kernel) return line + ", on the host";
  return line + ", in kernel " + block.grid->name + ", " +
         describe_thread(block.serial, block.thread->id);
}

void report(const std::string& fault, const std::vector<std::string>& details) {
  std::fflush(stdout);
  std::fprintf(stderr, "emulator: %s\n", fault.c_str());
  for (const std::string& detail : details) std::fprintf(stderr, "  %s\n", detail.c_str());
  _exit(1);
}

}  // namespace emulator
