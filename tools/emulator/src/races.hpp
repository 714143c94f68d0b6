// Finds data races: two accesses to one place by different threads, at least one a write and not
// both atomic, with nothing to order them. Whether the order that ran did harm does not matter.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace emulator {

struct Region;

enum class Use : std::uint8_t { read, write, atomic };

namespace races {

struct Cell;

// The latest accesses to each word of a region; or to each byte, once one was touched by itself.
struct Shadow {
  struct Free {
    void operator()(Cell* cells) const { std::free(cells); }
  };
  std::unique_ptr<Cell, Free> cells;
  std::size_t grain = 4;
};

void begin_grid();
void begin_block();

// The things that order accesses.
void barrier();
void sync_warp(unsigned warp, unsigned lanes);
void fence();

// Reports a race, if this access by the running thread makes one. `code` is where it stands.
void note(Region& region, const void* address, std::size_t size, Use use, const void* code);

}  // namespace races
}  // namespace emulator
