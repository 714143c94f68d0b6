#include "races.hpp"

#include <array>
#include <bit>

#include "image.hpp"
#include "memory.hpp"
#include "ordering.hpp"

namespace emulator::races {

struct Access {
  std::uint32_t block;  // 0 if there was none
  std::uint32_t clock;
  std::uint32_t code;  // an offset into the image
  std::uint16_t thread;
  Use use;
};

// Any number of threads may read between two writes. Two of them are enough to keep: one that is
// not ordered before the other cannot also be the writer.
struct Cell {
  Access write;
  std::array<Access, 2> reads;
};

namespace {

Ordering& ordering() { return forever<Ordering>(); }

// Untouched cells cost nothing: calloc leaves their pages unmapped.
Shadow make_shadow(const Region& region, std::size_t grain) {
  auto* cells = static_cast<Cell*>(std::calloc(region.capacity / grain + 1, sizeof(Cell)));
  if (cells == nullptr) report("out of memory for checking: try a smaller size", {});
  return {{cells, {}}, grain};
}

void split_into_bytes(Region& region) {
  Shadow bytes = make_shadow(region, 1);
  const std::size_t grain = region.shadow.grain;
  for (std::size_t offset = 0; offset < region.capacity; ++offset) {
    const Cell& word = region.shadow.cells.get()[offset / grain];
    if (word.write.block != 0 || word.reads[0].block != 0) bytes.cells.get()[offset] = word;
  }
  region.shadow = std::move(bytes);
}

[[noreturn]] void report_race(const Region& region, const Access& earlier, const Access& now) {
  constexpr std::array uses{"read", "write", "atomic"};
  const auto name = [&](const Access& access) -> std::string {
    return uses.at(static_cast<int>(access.use));
  };
  report(std::string("a data race ") +
             (earlier.block == now.block ? "within a block" : "between blocks") + ", on " +
             describe(region),
         {name(now) + " " + describe_here(),
          "earlier " + name(earlier) + " at " + describe_code({image().data() + earlier.code}) +
              ", " + describe_thread(earlier.block, earlier.thread)});
}

void update(const Region& region, Cell& cell, const Access& now) {
  const auto ordered = [&](const Access& earlier) {
    const bool others_shared_memory = region.kind == Kind::shared && earlier.block != now.block;
    return others_shared_memory ||
           ordering().happened_before(earlier.block, earlier.thread, earlier.clock);
  };
  const bool both_atomic = now.use == Use::atomic && cell.write.use == Use::atomic;
  if (!both_atomic && !ordered(cell.write)) report_race(region, cell.write, now);
  if (now.use == Use::read) {
    cell.reads[ordered(cell.reads[0]) ? 0 : 1] = now;
    return;
  }
  for (const Access& read : cell.reads) {
    if (!ordered(read)) report_race(region, read, now);
  }
  cell.write = now;
}

}  // namespace

void begin_grid() { ordering().begin_grid(); }
void begin_block() { ordering().begin_block(); }
void barrier() { ordering().barrier(); }
void sync_warp(unsigned warp, unsigned lanes) { ordering().sync_warp(warp, lanes); }
void fence() { ordering().fence(); }

void note(Region& region, const void* address, std::size_t size, Use use, const void* code) {
  if (use == Use::atomic) ordering().atomic(address);
  Shadow& shadow = region.shadow;
  if (!shadow.cells) shadow = make_shadow(region, shadow.grain);
  const std::size_t offset = static_cast<const char*>(address) - region.begin;
  const bool part_of_a_cell = ((offset | size) & (shadow.grain - 1)) != 0;
  if (part_of_a_cell) split_into_bytes(region);

  const Access now{block.serial, ordering().clock(),
                   static_cast<std::uint32_t>(static_cast<const char*>(code) - image().data()),
                   static_cast<std::uint16_t>(block.thread->id), use};
  const int shift = std::countr_zero(shadow.grain);
  for (std::size_t cell = offset >> shift; cell < (offset + size) >> shift; ++cell) {
    update(region, shadow.cells.get()[cell], now);
  }
}

}  // namespace emulator::races
