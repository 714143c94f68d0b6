#include "checks/races/shadow.hpp"

#include <algorithm>
#include <utility>

namespace emulator::races {

void Page::reset(unsigned cell_shift) {
  cell_shift_ = cell_shift;
  lines_in_layer_ = ((bytes_ - 1) >> cell_shift) / Line::cells + 1;
  layer_count_ = 0;
  lines_.clear();
  tables_.clear();
  free_tables_.clear();
}

void Page::expand(Line& line) {
  std::uint32_t number = tables_.size();
  if (free_tables_.empty()) {
    // A page that has needed a few will most likely need one for each line.
    if (tables_.size() == 2) tables_.reserve(lines_in_layer_);
    tables_.emplace_back();
  } else {
    number = free_tables_.back();
    free_tables_.pop_back();
    tables_[number] = {};
  }
  for (unsigned cell = 0; line.first.what && cell < Line::cells; ++cell)
    tables_[number][cell] = stamp_in(line, cell);
  line = {{number}, Line::one_lane + 1};
}

void Page::compress(unsigned layer, unsigned cell) {
  const Line& held = line(layer, cell);
  if (held.is_summary()) return;
  const Table& table = tables_[held.first.thread];
  Line summary{table[0], 0};
  while (summary.shift < Line::one_lane && table[1U << summary.shift].thread == table[0].thread)
    ++summary.shift;
  for (unsigned each = 1; each < Line::cells; ++each) {
    if (table[0].what ? table[each] != stamp_in(summary, each)
                      : static_cast<bool>(table[each].what))
      return;
  }
  set_line(layer, cell, summary);
}

void Page::halve_cells() {
  const Page coarse = std::exchange(*this, Page(bytes_, cell_shift_ - 1));
  barrier = coarse.barrier;
  for (unsigned layer = 0; layer < coarse.layer_count_; ++layer) {
    add_layer();
    for (unsigned first = 0; first < lines_in_layer_ * Line::cells; first += Line::cells) {
      const Line& from = coarse.line(layer, first / 2);
      if (from.is_summary()) {
        set_line(layer, first,
                 {coarse.at(layer, first / 2), std::min(from.shift + 1, Line::one_lane)});
        continue;
      }
      for (unsigned cell = first; cell < first + Line::cells; ++cell)
        set(layer, cell, coarse.at(layer, cell / 2));
    }
  }
}

}  // namespace emulator::races
