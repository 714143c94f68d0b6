// PROGRAM MODE [NAME...] runs the kernels whose names begin with one of those, or else all, and
// prints a line for each: its name, a tab, and what MODE asks for.
//
//   once      the seconds that one launch takes on the clock
//   events    the median microseconds of some launches in a row, by events
//   profile   the emulator's profile of one launch
//
// PROGRAM card describes the card.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "measure.cuh"

// These are null on a card.
extern "C" [[gnu::weak]] void cudaEmulatorBeginProfile();
extern "C" [[gnu::weak]] const char* cudaEmulatorEndProfile();

namespace {

using Launch = std::function<void()>;

std::string mode, current_family;
std::vector<std::string> wanted;
std::uint64_t random_state = 0;

std::map<std::string, void (*)()>& families() {
  static std::map<std::string, void (*)()> all;
  return all;
}

bool may_be_wanted(const std::string& name) {
  return wanted.empty() || std::any_of(wanted.begin(), wanted.end(), [&](const std::string& start) {
           return name.starts_with(start) || (name.ends_with('/') && start.starts_with(name));
         });
}

double seconds_on_the_clock(const Launch& launch) {
  const auto start = std::chrono::steady_clock::now();
  launch();
  cudaDeviceSynchronize();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

float microseconds_by_events(const Launch& launch) {
  std::vector<float> times(cudaEmulatorBeginProfile != nullptr ? 1 : 15);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  launch();
  for (float& time : times) {
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&time, start, stop);
  }
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  std::sort(times.begin(), times.end());
  return 1000 * times[times.size() / 2];
}

std::string profile_of(const Launch& launch) {
  cudaEmulatorBeginProfile();
  launch();
  return cudaEmulatorEndProfile();
}

void describe_card() {
  cudaDeviceProp card{};
  int clock_khz = 0;
  cudaGetDeviceProperties(&card, 0);
  cudaDeviceGetAttribute(&clock_khz, cudaDevAttrClockRate, 0);
  std::printf(
      "card\t%s\nmultiprocessors\t%d\nl2_bytes\t%d\nclock_mhz\t%d\ncuda\t%d\narchitecture\t%d\n",
      card.name, card.multiProcessorCount, card.l2CacheSize, clock_khz / 1000, CUDART_VERSION,
      10 * card.major + card.minor);
}

}  // namespace

Family::Family(const char* name, void (*run)()) { families()[name] = run; }

std::uint32_t random_bits() {
  random_state = random_state * 6364136223846793005 + 1442695040888963407;
  return random_state >> 32;
}

void measure(const std::string& problem, const std::string& method, const Launch& launch) {
  const std::string name = current_family + '/' + problem + '/' + method;
  if (!may_be_wanted(name)) return;
  cudaDeviceSynchronize();
  const std::string result = mode == "once"     ? std::to_string(seconds_on_the_clock(launch))
                             : mode == "events" ? std::to_string(microseconds_by_events(launch))
                                                : profile_of(launch);
  cudaDeviceSynchronize();
  if (const cudaError_t error = cudaGetLastError()) {
    std::fprintf(stderr, "%s: %s\n", name.c_str(), cudaGetErrorString(error));
    std::exit(1);
  }
  std::printf("%s\t%s\n", name.c_str(), result.c_str());
}

int main(int argc, char** argv) {
  mode = argc > 1 ? argv[1] : "";
  if (mode == "card") return describe_card(), 0;
  if (mode != "once" && mode != "events" &&
      (mode != "profile" || cudaEmulatorBeginProfile == nullptr)) {
    std::fputs("give once, events, or on the emulator profile; and then any kernels' names\n",
               stderr);
    return 2;
  }
  wanted.assign(argv + 2, argv + argc);
  for (const auto& [name, run] : families()) {
    current_family = name;
    random_state = 1;
    if (may_be_wanted(name + '/')) run();
  }
}
