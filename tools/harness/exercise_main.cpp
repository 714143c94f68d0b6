// The program that an exercise's check and an answer are linked into. The lines that it prints
// start with ==, and cudalab/exercises/transcript.py reads them.
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>

#include "tools/harness/counts.hpp"
#include "tools/harness/exercise.hpp"
#include "tools/harness/lesson.hpp"

#if LAB_EMULATED
#include <cuda_emulator.h>
#endif

namespace lab {
namespace {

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
std::size_t largest_size(std::uint64_t seed) {
  return default_size(3'000'000, 70'000) + seed % 1000;
}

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

// Both streams are marked, so that a crash, a report or a printf can be traced to its size.
bool is_right_at_size(Attempt& attempt) {
  std::printf("== checking n = %zu\n", attempt.n);
  if (token[0] != '\0') std::fprintf(stderr, "== checking n = %zu\n", attempt.n);
  return is_right(attempt);
}

int check_all_sizes(std::uint64_t seed) {
  // Every size that has caught a kernel out: nothing, less than a warp, either side of a warp and
  // of the largest block, and a prime that needs several blocks.
  for (const std::size_t n : {1, 2, 31, 33, 1023, 1024, 1025, 0, 5003}) {
    Attempt attempt{n, random_bits(seed, n)};
    if (!is_right_at_size(attempt)) return 1;
  }
  Attempt largest{largest_size(seed), seed, true};
  if (!is_right_at_size(largest)) return 1;
  std::string line = "== right at every size (seed " + std::to_string(seed) + ") ";
  if (token[0] != '\0') {
    line += std::string(token) + R"( {"elements": )" + std::to_string(largest.elements) +
            R"(, "counts": )" + largest.counts + "}";
  }
  std::fprintf(stderr, "%s\n", line.c_str());
  return 0;
}

int run_for_profiler(std::uint64_t seed) {
  Attempt attempt{largest_size(seed), seed, true};
  const bool right = is_right(attempt);
  std::printf("One call of the answer, on %zu elements.\n", attempt.elements);
  return right ? 0 : 1;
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

std::string run_counted(const Action& answer) {
#if LAB_EMULATED
  cudaEmulatorBeginProfile();
  run_profiled(answer, false);
  return cudaEmulatorEndProfile();
#else
  run_profiled(answer, false);
  return R"({"kernels": [], "copies": {}})";
#endif
}

}  // namespace

void Attempt::run(const Action& answer) {
  if (is_counted) {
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
  const int status = lab::exit_status_of("check", [&] {
    std::uint64_t seed = std::random_device{}();
    bool timing = false;
    bool profiling = false;
    bool has_token = false;
    lab::Options options(argv[0], "Checks the values that the answer to one exercise gives.");
    options.count("--seed", seed, 0, UINT64_MAX, "seed of the inputs; random if not given");
    options.toggle("--time", timing, "time the answer at n = 2^22");
    options.toggle("--profile", profiling, "call the answer once, as a range for a profiler");
    options.toggle(lab::token_flag, has_token, "for ./lab check, which gives it last");
    options.parse({argv + 1, argv + argc});
    lab::open_device();
    on_exit(lab::fail_if_ended_early, nullptr);
    if (profiling) return lab::run_for_profiler(seed);
    return timing ? lab::print_time(seed) : lab::check_all_sizes(seed);
  });
  lab::main_has_returned = true;
  return status;
}
