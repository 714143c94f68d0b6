// Runs one block at a time, with a fiber for each thread. A thread runs until it ends or must wait.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "emulator/launch.hpp"
#include "emulator/warp.hpp"
#include "runtime.hpp"

namespace emulator {

// The built-in variables, under names that may be assigned to.
extern uint3& thread_index;
extern uint3& block_index;
extern dim3& block_size;
extern dim3& grid_size;

struct Grid {
  const char* name = nullptr;
  const void* kernel = nullptr;
  unsigned thread_limit = 0;
  void (*body)(void*) = nullptr;
  std::vector<char> arguments;
  dim3 blocks;
  dim3 threads;
  std::size_t dynamic_shared_bytes = 0;
  std::size_t shared_limit = 0;  // static and dynamic together
};

enum class State : std::uint8_t { running, at_barrier, in_collective, ended };

struct Thread {
  unsigned id;  // within the block
  uint3 index;
  State state;
  cudaError_t last_error;
  Site site;  // where it waits
  Collective collective;
  unsigned mask;
  int source;
  std::uint64_t value;
  std::uint64_t result;
  std::span<char> stack;
};

struct Block {
  const Grid* grid = nullptr;
  std::uint32_t serial = 0;        // counts all the blocks ever run, from 1
  std::uint32_t first_serial = 0;  // of this grid
  std::span<Thread> threads;
  Thread* thread = nullptr;  // the one that is running
};

inline constinit Block block;

// Returns false if the grid was abandoned.
bool run_grid(const Grid& grid);
[[noreturn]] void abandon_grid();

// Lets other threads run, until one of them wakes this one.
void suspend();
void wake(Thread& thread);

// The place in `shape` of the thing numbered `id`, with x counting fastest.
constexpr uint3 place_in(dim3 shape, std::uint64_t id) {
  return {static_cast<unsigned>(id % shape.x), static_cast<unsigned>(id / shape.x % shape.y),
          static_cast<unsigned>(id / shape.x / shape.y)};
}

}  // namespace emulator
