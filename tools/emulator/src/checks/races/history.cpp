#include "checks/races/history.hpp"

#include <algorithm>
#include <bit>

namespace emulator::races {
namespace {

// Any number of threads may read a cell between two writes. Two of each launch are enough to keep:
// as nothing orders them, a thread that then writes cannot be both.
constexpr unsigned max_alike_in_launch = 2;
constexpr unsigned max_alike = 5;
constexpr unsigned no_layer = Page::max_layers;

// Whether the same accesses conflict with both.
bool are_alike(What a, What b) { return a.traits() == b.traits(); }

// Whether an access makes one that came before it needless, by racing with all that it would.
bool supersedes(What later, What earlier) {
  if (are_alike(earlier, later) || (later.has(What::writes) && !later.has(What::strong)))
    return true;
  return later.has(What::writes | What::is_volatile) &&
         earlier.has(What::is_volatile);  // *turn = *turn + 1
}

// If one of several accesses must be forgotten, it is the one that is closest to the new one.
enum Closeness : unsigned { other_launch, same_launch, same_block, same_warp };

// What an access does to a cell.
struct Change {
  Mask cleared = 0;           // the layers whose stamps are no longer needed
  unsigned layer = no_layer;  // for the new stamp
  bool has_conflict = false;
};

// Checks and records one access, to as many cells as it has.
class Recorder {
 public:
  Recorder(const History& history, const Region& region, const Accessor& accessor,
           const Touch* touch)
      : history_(history),
        region_(region),
        accessor_(accessor),
        touch_(touch),
        what_(accessor.stamp.what) {}

  // The lane goes up by one after each 1 << lane_shift bytes. All are multiples of `alignment`.
  [[gnu::always_inline]] void record(Range addresses, std::uint64_t alignment, unsigned lane,
                                     unsigned lane_shift) {
    std::uint64_t done = 0;
    for_each_piece<Shadow::page_bytes>(addresses, [&](std::uint64_t number, Range part) {
      const unsigned first_lane = lane + (std::exchange(done, done + part.count) >> lane_shift);
      if (number != page_number_) open_page(number, alignment);
      if (page_ == nullptr) return;
      const unsigned shift = page_->cell_shift();
      record_cells(part.first >> shift, ((part.count - 1) >> shift) + 1, first_lane,
                   lane_shift - shift);
    });
  }

  // The same, for one lane. Its bytes are in one page.
  [[gnu::always_inline]] void record_lane(std::uint64_t address, unsigned bytes, unsigned lane) {
    if (address / Shadow::page_bytes != page_number_)
      open_page(address / Shadow::page_bytes, bytes);
    if (page_ == nullptr) return;
    const unsigned shift = page_->cell_shift(), first = address % Shadow::page_bytes >> shift;
    for (unsigned cell = first; cell < first + (bytes >> shift); ++cell) record_cell(cell, lane);
  }

  bool has_met_conflict = false;

 private:
  void open_page(std::uint64_t number, std::uint64_t alignment) {
    page_number_ = number;
    page_ = nullptr;
    if (!history_.shard.holds(number * Shadow::page_bytes)) return;
    const unsigned shift = std::countr_zero(alignment | 16);
    page_ = &history_.shadow.page(number, shift);
    // Nothing in shared memory outlasts a barrier.
    if (region_.space == Space::shared &&
        std::exchange(page_->barrier, accessor_.barrier) != accessor_.barrier) {
      page_->reset(shift);
    }
    page_->fit_cells_to(alignment);
  }

  [[gnu::always_inline]] void record_cells(unsigned first, unsigned count, unsigned first_lane,
                                           unsigned lane_shift) {
    if (count == 1) return record_cell(first, first_lane);
    const auto lane_at = [&](unsigned cell) {
      return first_lane + ((cell - first) >> std::min(lane_shift, 31U));
    };
    for_each_piece<Line::cells>({first, count}, [&](std::uint64_t line, Range part) {
      const unsigned start = line * Line::cells + part.first;
      const Line summary{accessor_.stamp.plus(lane_at(start)),
                         std::min(lane_shift, Line::one_lane)};
      if (part.count == Line::cells && record_line(start, summary)) return;
      for (unsigned cell = start; cell < start + part.count; ++cell)
        record_cell(cell, lane_at(cell));
      if (part.end() != Line::cells || region_.space == Space::shared) return;
      for (unsigned layer = 0; layer < page_->layer_count(); ++layer) page_->compress(layer, start);
    });
  }

  [[gnu::always_inline]] void record_cell(unsigned cell, unsigned lane) {
    apply(plan(cell, lane), [&](unsigned layer, bool is_new) {
      page_->set(layer, cell, is_new ? accessor_.stamp.plus(lane) : Stamp{});
    });
  }

  // Does a whole line at once, if its first cell can speak for all.
  [[gnu::always_inline]] bool record_line(unsigned cell, const Line& summary) {
    for (unsigned layer = 0; layer < page_->layer_count(); ++layer) {
      if (!is_uniform(page_->line(layer, cell), summary)) return false;
    }
    const Change change = plan(cell, summary.first.lane());
    if (change.has_conflict) return false;
    apply(change, [&](unsigned layer, bool is_new) {
      page_->set_line(layer, cell, is_new ? summary : Line{});
    });
    return true;
  }

  // Whether all the cells of a line stand in the same relation to the lanes that access them.
  [[nodiscard]] bool is_uniform(const Line& line, const Line& summary) const {
    if (!line.is_summary()) return false;
    if (!line.first.what ||
        (line.first.thread == summary.first.thread && line.shift == summary.shift))
      return true;
    if (line.shift == Line::one_lane && summary.shift == Line::one_lane) return true;
    const Stamp last = line.first.plus((Line::cells - 1) >> line.shift);
    if (last.warp() != line.first.warp()) return false;
    if (accessor_.is_in_block(last) && last.time < accessor_.barrier) return true;
    return last.warp() != accessor_.stamp.warp() && accessor_.treats_lanes_alike();
  }

  template <class Set>
  [[gnu::always_inline]] void apply(const Change& change, Set set) {
    for (const unsigned layer : EachLane{change.cleared}) {
      if (layer != change.layer) set(layer, false);
    }
    if (change.layer == no_layer) return;
    if (change.layer == page_->layer_count()) page_->add_layer();
    set(change.layer, true);
  }

  // Mostly, all that a cell remembers is of the same thread, or from before the last barrier.
  [[gnu::always_inline]] Change plan(unsigned cell, unsigned lane) {
    Change change;
    Mask kept = 0;
    for (unsigned layer = 0; layer < page_->layer_count(); ++layer) {
      const Stamp earlier = page_->at(layer, cell);
      if (!earlier.what) continue;
      const bool is_plainly_before =
          earlier.thread == accessor_.stamp.thread + lane ||
          (earlier.time < accessor_.barrier && accessor_.is_in_block(earlier));
      if (!is_plainly_before || earlier.what.has(What::read_only) || what_.has(What::read_only)) {
        return plan_in_full(cell, lane);
      }
      (supersedes(what_, earlier.what) ? change.cleared : kept) |= Mask{1} << layer;
    }
    change.layer = std::countr_one(kept);
    return change;
  }

  [[gnu::noinline]] Change plan_in_full(unsigned cell, unsigned lane) {
    Change change;
    Mask kept = 0;
    unsigned alike = 0, alike_in_launch = 0, closest = 0, closest_layer = 0;
    bool is_redundant = false;
    for (unsigned layer = 0; layer < page_->layer_count(); ++layer) {
      const Stamp earlier = page_->at(layer, cell);
      if (!earlier.what) continue;
      const Closeness closeness = closeness_of(earlier);
      const bool conflicts = conflict(earlier.what, what_, closeness >= same_block);
      const Relation relation = accessor_.relation_to(earlier, lane);
      if (conflicts && closeness >= same_launch &&
          (earlier.what.has(What::read_only) || what_.has(What::read_only))) {
        change.has_conflict = has_met_conflict = true;
        note({.earlier = earlier, .breaks_promise = true}, cell, lane);
      } else if (conflicts && relation != Relation::ordered) {
        change.has_conflict = has_met_conflict = true;
        judge(earlier, relation, cell, lane);
      }
      if (relation == Relation::ordered ? supersedes(what_, earlier.what)
                                        : has_seen(earlier, closeness)) {
        change.cleared |= Mask{1} << layer;
        continue;
      }
      kept |= Mask{1} << layer;
      if (!are_alike(earlier.what, what_)) continue;
      ++alike;
      alike_in_launch += closeness >= same_launch ? 1 : 0;
      if (closeness >= closest) {
        closest = closeness;
        closest_layer = layer;
      }
      // With no fences, whatever comes after another block's access comes after the whole grid.
      is_redundant |= closeness == same_launch && !accessor_.member->family.releases;
    }
    const bool is_full = alike_in_launch >= max_alike_in_launch || alike >= max_alike;
    change.layer = is_redundant ? no_layer : is_full ? closest_layer : std::countr_one(kept);
    return change;
  }

  [[nodiscard]] Closeness closeness_of(const Stamp& earlier) const {
    if (accessor_.is_in_block(earlier))
      return earlier.warp() == accessor_.stamp.warp() ? same_warp : same_block;
    return accessor_.member->has_thread(earlier.thread) ? same_launch : other_launch;
  }

  // A thread that has read a flag or a counter may then reset it, with no fence in between.
  [[nodiscard]] bool has_seen(const Stamp& earlier, Closeness closeness) const {
    return accessor_.observes && earlier.what.has(What::strong | What::writes) &&
           (closeness >= same_launch || !what_.has(What::writes));
  }

  [[nodiscard]] bool changes_memory(unsigned lane) const {
    if (touch_ == nullptr || accessor_.only_thread) return true;
    if (!has_lane(touch_->first_stores, lane)) return has_lane(touch_->changed, lane);
    return history_.stores->commit_changed({touch_->address(lane), touch_->bytes});
  }

  // Many threads may raise one flag. If two kernels fill one array, even alike, that is a mistake.
  [[nodiscard]] bool writes_same_value(const Stamp& earlier, unsigned lane) const {
    const auto only_writes = [](What what) { return what.is_store() || what.has(What::blind); };
    const bool are_both_atomic_or_not = earlier.what.has(What::strong) == what_.has(What::strong) ||
                                        (earlier.what.is_store() && what_.is_store());
    if (!only_writes(earlier.what) || !only_writes(what_) || !are_both_atomic_or_not) return false;
    if ((earlier.what.is_atomic() && what_.is_atomic()) || earlier.what.instruction() == 0 ||
        changes_memory(lane))
      return false;
    return accessor_.member->has_thread(earlier.thread) ||
           std::has_single_bit(touch_->lanes & ~touch_->repeats);
  }

  void judge(const Stamp& earlier, Relation relation, unsigned cell, unsigned lane) {
    if (writes_same_value(earlier, lane)) return;
    const bool in_one_launch = accessor_.member->has_thread(earlier.thread);
    const Harm harm = in_one_launch ? history_.roles.harm_of(earlier.what, what_) : Harm::full;
    if (harm != Harm::none)
      note({.earlier = earlier, .relation = relation, .is_benign = harm == Harm::slight}, cell,
           lane);
  }

  void note(Race race, unsigned cell, unsigned lane) {
    race.later = accessor_.stamp.plus(lane);
    race.address = page_number_ * Shadow::page_bytes + (std::uint64_t{cell} << page_->cell_shift());
    race.lanes_collide = touch_ != nullptr && what_.is_store() && touch_->repeats != 0;
    history_.findings.add(race, region_, accessor_);
  }

  const History& history_;
  const Region& region_;
  const Accessor& accessor_;
  const Touch* touch_;
  const What what_;
  std::uint64_t page_number_ = UINT64_MAX;
  Page* page_ = nullptr;
};

}  // namespace

bool History::check(const Touch& touch, const Accessor& accessor) const {
  Recorder recorder(*this, *touch.region, accessor, &touch);
  // Of lanes that read one address, only the first and the last would be kept.
  const Mask needless = accessor.stamp.what.is_store() ? 0 : touch.repeats & touch.repeats >> 1;
  for_each_run_of_lanes(touch.lanes & ~needless, touch.follows, [&](unsigned lane, unsigned count) {
    if (accessor.only_thread) {
      return recorder.record({touch.address(lane), std::uint64_t{count} * touch.bytes}, touch.bytes,
                             *accessor.only_thread, 63);
    }
    if (count == 1) return recorder.record_lane(touch.address(lane), touch.bytes, lane);
    recorder.record({touch.address(lane), std::uint64_t{count} * touch.bytes}, touch.bytes, lane,
                    std::countr_zero(touch.bytes));
  });
  return recorder.has_met_conflict;
}

void History::check(const Region& region, Range addresses, const Accessor& accessor,
                    unsigned lane) const {
  const bool reaches_end = addresses.end() == region.address + region.size;
  Recorder(*this, region, accessor, nullptr)
      .record(addresses, addresses.first | (reaches_end ? 16 : addresses.count), lane, 63);
}

std::optional<std::uint64_t> find_unknown(const Shadow& shadow, const Family& family,
                                          Range addresses, What what, const VectorClock& clock) {
  std::optional<std::uint64_t> found;
  for_each_piece<Shadow::page_bytes>(addresses, [&](std::uint64_t number, Range part) {
    const Page* page = shadow.find(number);
    for (std::uint64_t byte = part.first; page != nullptr && !found && byte < part.end();) {
      const unsigned cell = byte >> page->cell_shift();
      for (unsigned layer = 0; layer < page->layer_count(); ++layer) {
        const Stamp earlier = page->at(layer, cell);
        // A flag is there to be read.
        const bool is_flag = earlier.what.has(What::strong) && !what.has(What::writes);
        if (!earlier.what || is_flag || !conflict(earlier.what, what, false)) continue;
        if (!family.member_with(earlier.thread).is_known(clock, earlier))
          found = number * Shadow::page_bytes + byte;
      }
      byte = (cell + 1) << page->cell_shift();
    }
  });
  return found;
}

}  // namespace emulator::races
