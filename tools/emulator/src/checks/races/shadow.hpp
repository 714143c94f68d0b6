// Shadow memory: for each part of a region, the accesses that a later one could race with.
//
// A page is cut into cells, as large as the smallest access that it has seen, so that different
// bytes of one word never meet. A cell has one stamp in each layer. Most pages need one layer or
// two; another is added when some cell has more accesses to remember.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "checks/races/stamp.hpp"
#include "engine/region.hpp"
#include "engine/shard.hpp"
#include "support/sparse_array.hpp"

namespace emulator::races {

// One layer's stamps for some neighbouring cells. They usually come from one access, with the lanes
// in order, and one stamp then sums them up. All zeros stands for no accesses.
struct Line {
  static constexpr unsigned cells = 16;
  static constexpr unsigned one_lane = 4;  // the shift that gives every cell the same stamp

  [[nodiscard]] bool is_summary() const { return shift <= one_lane; }
  [[nodiscard]] bool is_empty() const { return is_summary() && !first.what; }

  // Cell i has the stamp first.plus(i >> shift). With a larger shift, first.thread numbers a table.
  Stamp first;
  std::uint32_t shift = 0;
};

class Page {
 public:
  static constexpr unsigned max_layers = 16;

  Page(std::uint32_t bytes, unsigned cell_shift) : bytes_(bytes) { reset(cell_shift); }
  // Forgets all its accesses.
  void reset(unsigned cell_shift);

  // A cell has 1 << cell_shift() bytes.
  [[nodiscard]] unsigned cell_shift() const { return cell_shift_; }
  // Splits the cells until `bytes` is a multiple of their size.
  void fit_cells_to(std::uint64_t bytes) {
    while ((bytes & ((1U << cell_shift_) - 1)) != 0) halve_cells();
  }

  [[nodiscard]] unsigned layer_count() const { return layer_count_; }
  void add_layer() { lines_.resize(++layer_count_ * lines_in_layer_); }

  [[nodiscard]] Line& line(unsigned layer, unsigned cell) {
    return lines_[layer * lines_in_layer_ + cell / Line::cells];
  }
  [[nodiscard]] const Line& line(unsigned layer, unsigned cell) const {
    return lines_[layer * lines_in_layer_ + cell / Line::cells];
  }
  [[nodiscard]] Stamp at(unsigned layer, unsigned cell) const {
    return stamp_in(line(layer, cell), cell % Line::cells);
  }

  void set(unsigned layer, unsigned cell, const Stamp& stamp) {
    Line& held = line(layer, cell);
    if (held.is_summary()) expand(held);
    tables_[held.first.thread][cell % Line::cells] = stamp;
  }
  void set_line(unsigned layer, unsigned cell, const Line& summary) {
    Line& held = line(layer, cell);
    if (!held.is_summary()) free_tables_.push_back(held.first.thread);
    held = summary;
  }
  // Goes back to a summary, if the line's stamps allow one.
  void compress(unsigned layer, unsigned cell);

  Time barrier = 0;  // in shared memory, the one that its accesses came after

 private:
  using Table = std::array<Stamp, Line::cells>;

  [[nodiscard]] Stamp stamp_in(const Line& line, unsigned cell) const {
    return line.is_summary() ? line.first.plus(cell >> line.shift)
                             : tables_[line.first.thread][cell];
  }
  void expand(Line& line);
  void halve_cells();

  std::uint32_t bytes_;
  unsigned cell_shift_ = 0;
  unsigned lines_in_layer_ = 0;
  unsigned layer_count_ = 0;
  std::vector<Line> lines_;  // layer by layer
  std::vector<Table> tables_;
  std::vector<std::uint32_t> free_tables_;
};

// Its pages are those of the region's addresses, so each belongs to one Shard.
class Shadow {
 public:
  static constexpr std::uint64_t page_bytes = Shard::page_bytes;

  explicit Shadow(const Region& region)
      : first_page_(region.address / page_bytes),
        span_(region.address % page_bytes + region.size),
        pages_(span_ / page_bytes + 1) {}

  // `number` is the page's address divided by its size. A new page gets cells of this size.
  Page& page(std::uint64_t number, unsigned cell_shift) {
    return pages_.get(number - first_page_, static_cast<std::uint32_t>(std::min(span_, page_bytes)),
                      cell_shift);
  }
  [[nodiscard]] const Page* find(std::uint64_t number) const {
    return pages_.find(number - first_page_);
  }

 private:
  std::uint64_t first_page_;
  std::uint64_t span_;
  SparseArray<Page> pages_;
};

}  // namespace emulator::races
