// The program that an exercise's check and an answer are linked into. The lines that it prints
// start with ==, and cudalab/exercises/transcript.py reads them.
#include <getopt.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>

#include "tools/harness/exercise.hpp"
#include "tools/harness/text.hpp"

#if LAB_EMULATED
#include <cuda_emulator.h>
#endif

// Their header is a package of its own in some distributions of the toolkit.
extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();

namespace lab {

[[gnu::weak]] CheckedSizes checked_sizes() { return {}; }

namespace {

constexpr const char* usage = R"(Checks the values that the answer to one exercise gives.
  --seed N       seed of the inputs; random if not given
  --skip-large   check every size but the large one
  --large N      check only the large size, and let it be N
  --time         time the answer at n = 2^22, or on the emulator estimate its time at up to 2^20
  --profile      call the answer at the size where it is counted, as a range for a profiler
)";

// An answer can exit, or print anything, so neither a status nor a fixed line proves a pass. The
// judge sends a random token instead, and looks for it in the last line.
constexpr const char* token_flag = "--token-on-stdin";
char token[64];

void take_token(int argc, char** argv, char** /*environment*/) {
  if (std::strcmp(argv[argc - 1], token_flag) != 0) return;
  if (read(STDIN_FILENO, token, sizeof token - 1) <= 0) _exit(2);
}

// The loader calls this before any constructor, so no code of the answer's can read the token
// first.
[[gnu::used, gnu::section(".preinit_array")]] auto* const before_all_else = take_token;

bool main_has_returned = false;

void say_wrong(const std::string& why) { std::fprintf(stderr, "== wrong: %s\n", why.c_str()); }

// With status 0, the emulator would go on to report the check's own arrays as leaks.
void fail_if_ended_early(int status, void* /*argument*/) {
  if (main_has_returned || status != 0) return;
  say_wrong("the program ended before the check was done. An answer must return, not call exit.");
  std::_Exit(1);
}

// It differs from run to run.
std::size_t varied(std::size_t size, std::uint64_t seed) { return size + seed % 1000; }

bool is_right(Attempt& attempt) {
  Verdict verdict;
  try {
    verdict = check_answer(attempt);
  } catch (const std::exception& error) {
    verdict = wrong(error.what());
  }
  if (verdict.outcome != Outcome::right) say_wrong(verdict.note);
  return verdict.outcome == Outcome::right;
}

bool is_right_at_size(Attempt& attempt) {
  Attempt::announce("n = " + std::to_string(attempt.n));
  return is_right(attempt);
}

std::string measures_of(const Attempt& attempt) {
  return R"({"n": )" + std::to_string(attempt.n) + R"(, "elements": )" +
         std::to_string(attempt.elements) + R"(, "counts": )" + attempt.counts + "}";
}

// `facts` are JSON, for the judge.
int say_right(std::uint64_t seed, const std::string& facts) {
  const std::string proof = token[0] == '\0' ? "" : token + (" " + facts);
  std::fprintf(stderr, "== right at every size (seed %s) %s\n", std::to_string(seed).c_str(),
               proof.c_str());
  return 0;
}

bool is_right_at_large_size(std::size_t n, std::uint64_t seed) {
  Attempt attempt{.n = n, .seed = seed, .is_large = true};
  return is_right_at_size(attempt);
}

int check_all_sizes(std::uint64_t seed, bool skips_large) {
  // Every size that has caught a kernel out: nothing, less than a warp, either side of a warp and
  // of the largest block, and a prime that needs several blocks.
  for (const std::size_t n : {1, 2, 31, 33, 1023, 1024, 1025, 0}) {
    Attempt attempt{n, random_bits(seed, n)};
    if (!is_right_at_size(attempt)) return 1;
  }
  // With counts at two sizes, the judge can tell how the work and the grid grow.
  const CheckedSizes sizes = checked_sizes();
  Attempt prime{.n = 5003, .seed = random_bits(seed, 5003), .wants_counts = true};
  Attempt counted{varied(sizes.counted, seed), seed, true};
  if (!is_right_at_size(prime) || !is_right_at_size(counted)) return 1;
  const std::size_t large = sizes.large == 0 ? 0 : varied(sizes.large, seed);
  if (!skips_large && large > 0 && !is_right_at_large_size(large, seed)) return 1;
  return say_right(seed, R"({"smaller": )" + measures_of(prime) + R"(, "counted": )" +
                             measures_of(counted) + R"(, "large": )" + std::to_string(large) +
                             R"(, "most": )" + std::to_string(sizes.most) + "}");
}

int run_for_profiler(std::uint64_t seed) {
  Attempt attempt{varied(checked_sizes().counted, seed), seed, true};
  const bool right = is_right(attempt);
  std::printf("One call of the answer, on %zu elements.\n", attempt.elements);
  return right ? 0 : 1;
}

int print_estimate(std::uint64_t seed) {
  const CheckedSizes sizes = checked_sizes();
  Attempt attempt{.n = std::max(sizes.counted, std::min<std::size_t>(sizes.large, 1 << 20)),
                  .seed = seed,
                  .wants_counts = true};
  if (!is_right(attempt)) return 1;
  std::fprintf(stderr, "== estimate: %s\n", measures_of(attempt).c_str());
  return 0;
}

int print_time(std::uint64_t seed) {
  std::vector<double> times;
  for (int repeat = 0; repeat < 5; ++repeat) {
    Attempt attempt{1 << 22, seed};
    if (!is_right(attempt)) return 1;
    times.push_back(attempt.ms);
  }
  std::ranges::sort(times);
  std::fprintf(stderr, "== time: %.3f ms\n", times[times.size() / 2]);
  return 0;
}

void run_in_profiled_range(const Action& answer) {
  CUDA_CHECK(cudaProfilerStart());
  wall_ms(answer);
  CUDA_CHECK(cudaProfilerStop());
}

std::string run_counted(const Action& answer) {
#if LAB_EMULATED
  CUDA_CHECK(cudaDeviceSynchronize());  // or the estimate would include the wait for earlier work
  cudaEmulatorBeginProfile();
  run_in_profiled_range(answer);
  return cudaEmulatorEndProfile();
#else
  run_in_profiled_range(answer);
  return "null";
#endif
}

// The harness's own parser would add a third to the time that the first check takes to build.
int obey_command_line(int argc, char** argv) {
  constexpr option options[] = {
      {"seed", required_argument, nullptr, 's'},   {"large", required_argument, nullptr, 'l'},
      {"skip-large", no_argument, nullptr, 'k'},   {"time", no_argument, nullptr, 't'},
      {"profile", no_argument, nullptr, 'p'},      {"help", no_argument, nullptr, 'h'},
      {token_flag + 2, no_argument, nullptr, 'o'}, {}};
  std::uint64_t seed = std::random_device{}();
  std::size_t large = 0;
  int mode = 0;
  for (int flag = 0; (flag = getopt_long(argc, argv, "h", options, nullptr)) != -1;) {
    if (flag == '?') throw BadInput("see --help");
    if (flag == 'h') return std::fputs(usage, stdout) < 0;
    if (flag == 's') seed = parse_count("--seed", optarg, 0, UINT64_MAX);
    if (flag == 'l') large = parse_count("--large", optarg, 1, 1 << 26);
    if (flag != 's' && flag != 'o') mode = flag;
  }
  if (optind < argc) throw BadInput("it takes only options; see --help");
  open_device();
  on_exit(fail_if_ended_early, nullptr);
  if (mode == 'p') return run_for_profiler(seed);
  if (mode == 't') return emulated() ? print_estimate(seed) : print_time(seed);
  if (mode == 'l') return is_right_at_large_size(large, seed) ? say_right(seed, "{}") : 1;
  return check_all_sizes(seed, mode == 'k');
}

}  // namespace

// Both streams are marked, so that a crash, a report or a printf can be traced to its input.
void Attempt::announce(const std::string& input) {
  std::printf("== checking %s\n", input.c_str());
  if (token[0] != '\0') std::fprintf(stderr, "== checking %s\n", input.c_str());
}

void Attempt::run(const Action& answer) {
  if (calls++ > 0) {
    wall_ms(answer);
  } else if (wants_counts) {
    counts = run_counted(answer);
  } else {
    ms = wall_ms(answer);
  }
  // The emulator reports an error that nobody has read, and names the answer's line.
  if (!emulated()) CUDA_CHECK(cudaGetLastError());
}

}  // namespace lab

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // so that a crash loses nothing
  int status = 1;
  try {
    status = lab::obey_command_line(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "check: %s\n", error.what());
    if (dynamic_cast<const lab::BadInput*>(&error) != nullptr) status = 2;
    if (dynamic_cast<const lab::NoGpu*>(&error) != nullptr) status = lab::skipped_status;
  }
  lab::main_has_returned = true;
  return status;
}
