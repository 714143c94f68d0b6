#include "scheduler.hpp"

#include <alloca.h>

#include <array>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstring>
#include <memory>

#include "barriers.hpp"
#include "emulator/atomics.hpp"
#include "races.hpp"
#include "shared_memory.hpp"

namespace emulator {
namespace {

namespace context = boost::context;

constexpr unsigned host = most_threads;  // the fiber that launched the grid
constexpr std::size_t stack_bytes = std::size_t{256} << 10;

// Fibers are made once, and each runs the thread of its number in block after block.
struct Pool {
  std::array<Thread, most_threads> threads{};
  std::array<context::fiber, most_threads + 1> fibers;
  unsigned made = 0;
};

Pool* pool = nullptr;
std::array<unsigned, most_threads> ready;  // a ring
unsigned ready_begin = 0;
unsigned ready_end = 0;
unsigned running = host;
unsigned previous = host;
bool abandoned = false;

void switch_to_next() {
  const unsigned next = ready_begin == ready_end ? host : ready[ready_begin++ % most_threads];
  if (next == running) return;
  if (next != host) {
    block.thread = &pool->threads[next];
    thread_index = block.thread->index;
  }
  previous = running;
  running = next;
  context::fiber came_from = std::move(pool->fibers[next]).resume();
  pool->fibers[previous] = std::move(came_from);
}

[[gnu::noinline]] void run_thread() {
  // Each thread may change its own copy of the arguments.
  const std::vector<char>& arguments = block.grid->arguments;
  void* copy = alloca(arguments.size());
  std::memcpy(copy, arguments.data(), arguments.size());
  watching.store(settings().checking, std::memory_order_relaxed);
  block.grid->body(copy);
  watching.store(false, std::memory_order_relaxed);
  thread_ended();
}

void make_fiber(unsigned id) {
  context::protected_fixedsize_stack allocator(stack_bytes);
  const context::stack_context stack = allocator.allocate();
  char* top = static_cast<char*>(stack.sp);
  pool->threads[id].stack = {top - stack.size, top};
  // Stacks that all began on a page boundary would fight over the same few cache sets.
  const std::size_t stagger = std::size_t{id} % 64 * 320;
  const context::preallocated place(top - stagger, stack.size - stagger, stack);
  pool->fibers[id] =
      context::fiber(std::allocator_arg, place, allocator, [](context::fiber&& from) {
        pool->fibers[previous] = std::move(from);
        while (true) {
          run_thread();
          switch_to_next();
        }
        return context::fiber();
      });
}

void run_block() {
  ++block.serial;
  for (Thread& thread : block.threads) {
    thread.last_error = cudaSuccess;
    wake(thread);
  }
  reset_barriers();
  reset_shared_memory();
  if (settings().checking) races::begin_block();
  switch_to_next();
  if (!abandoned) require_all_ended();
}

}  // namespace

bool run_grid(const Grid& grid) {
  if (pool == nullptr) pool = new Pool;
  const unsigned threads = grid.threads.x * grid.threads.y * grid.threads.z;
  while (pool->made < threads) make_fiber(pool->made++);
  for (unsigned id = 0; id < threads; ++id) {
    pool->threads[id].id = id;
    pool->threads[id].index = place_in(grid.threads, id);
  }
  block = {&grid, block.serial, block.serial + 1, {pool->threads.data(), threads}};
  block_size = grid.threads;
  grid_size = grid.blocks;
  if (settings().checking) races::begin_grid();

  in_kernel = true;
  abandoned = false;
  const std::uint64_t blocks = std::uint64_t{grid.blocks.x} * grid.blocks.y * grid.blocks.z;
  for (std::uint64_t id = 0; id < blocks && !abandoned; ++id) {
    block_index = place_in(grid.blocks, id);
    run_block();
  }
  in_kernel = false;
  if (abandoned) pool = nullptr;  // its fibers are in the middle of a kernel, and cannot be reused
  return !abandoned;
}

void abandon_grid() {
  abandoned = true;
  ready_begin = ready_end;
  switch_to_next();
  __builtin_unreachable();
}

void suspend() { switch_to_next(); }

void wake(Thread& thread) {
  thread.state = State::running;
  ready[ready_end++ % most_threads] = thread.id;
}

void yield() {
  const Unwatched unwatched;
  wake(*block.thread);
  suspend();
}

int lane() { return static_cast<int>(block.thread->id % warp_size); }

}  // namespace emulator
