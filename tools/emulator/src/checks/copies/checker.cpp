#include "checks/copies/checker.hpp"

#include <map>

#include "checks/copies/report.hpp"
#include "engine/describe.hpp"
#include "engine/machine.hpp"

namespace emulator::copies {
namespace {

using Completion = MemoryEffect::Completion;

bool is_copy(const Instruction& instruction) {
  return instruction.memory.route == MemoryEffect::Route::copy;
}

Range addresses_of(const Access& access, Range bytes) {
  return {access.region->address + bytes.first, bytes.count};
}

// On a block.
class Flights {
 public:
  explicit Flights(const Block& block) : ledger(block) {}

  void clear() {
    ledger.clear();
    targets_.clear();
    sources_.clear();
    last_bulk_stores_.clear();
    unfenced_stores.clear();
  }

  void check(const Access& access) {
    // Threads may copy the same bytes to one place, as those beyond an edge often do.
    const bool changes_nothing =
        is_copy(access.instruction) && access.kind == AccessKind::store && access.changed == 0;
    if (!changes_nothing) check_against(targets_, access);
    if (access.kind != AccessKind::load) check_against(sources_, access);
  }

  void add(const Access& copy) {
    const bool reads = copy.kind == AccessKind::load;
    const Completion completion = copy.instruction.memory.completion;
    const Stream stream = completion == Completion::group     ? Stream::pieces
                          : completion == Completion::barrier ? Stream::bulk_loads
                          : reads                             ? Stream::bulk_reads
                                                              : Stream::bulk_writes;
    if (reads && !may_be_overwritten(copy)) return;
    Mark mark{{},
              ledger.now(),
              index_of(user_line(copy.warp, copy.instruction)),
              copy.kind == AccessKind::atomic};
    for (const unsigned lane : EachLane{copy.lanes}) {
      mark.ticket =
          ledger.next_ticket(copy.warp.index * warp_size + copy.lane_of_thread(lane), stream);
      (reads ? sources_ : targets_).add(addresses_of(copy, copy.bytes_of(lane)), mark);
    }
    if (stream == Stream::bulk_reads) last_bulk_stores_[mark.ticket.thread] = mark;
  }

  void check_end(const Block& block) const {
    for (const auto& [thread, mark] : last_bulk_stores_) {
      if (ledger.queue(thread, Stream::bulk_reads).wait_for(mark.ticket.batch) != nullptr) continue;
      block.journal->diagnostics.push_back(
          explain_early_end(block, mark.ticket, lines_[mark.line], ledger));
      return;
    }
  }

  Ledger ledger;
  // Since the last proxy fence of any thread, by their addresses over 16.
  std::unordered_map<std::uint64_t, SourceLine> unfenced_stores;

 private:
  static bool may_be_overwritten(const Access& source) {
    if (source.region->space != Space::global) return true;
    return source.bytes >= Marks::word_bytes &&
           source.warp.block.grid.memory_use.ways_of(*source.region) != MemoryUse::loads;
  }

  std::uint16_t index_of(SourceLine line) {
    const std::size_t index = std::ranges::find(lines_, line) - lines_.begin();
    if (index == lines_.size()) lines_.push_back(line);
    return index;
  }

  void check_against(Marks& marks, const Access& access) {
    if (marks.empty()) return;
    const Mask threads = access.only_thread ? lane_bit(*access.only_thread) : access.lanes;
    Ticket last{};  // neighbouring words are mostly of one copy
    Ledger::Knowers knowers;
    const auto check_lane = [&](unsigned lane) {
      const Range own = addresses_of(access, access.bytes_of(lane));
      const unsigned thread = access.lane_of_thread(lane);
      marks.sift(own, [&](const Mark& mark, std::uint64_t word) {
        if (std::exchange(last, mark.ticket) != mark.ticket)
          knowers = ledger.knowers_of(mark.ticket, access.warp.index, threads);
        if (!has_lane(knowers.lanes, thread)) {
          judge(mark, {access, thread, std::max(word, own.first), mark.ticket, lines_[mark.line],
                       &marks == &sources_});
        }
        return !knowers.for_good;
      });
    };
    bool is_marked = false;
    access.for_each_run(
        [&](Range run) { is_marked |= marks.holds_any(addresses_of(access, run)); });
    for (const unsigned lane : EachLane{is_marked ? access.lanes : 0}) check_lane(lane);
  }

  // Whether the access seems meant to come after the copy. If it may as well be meant to come
  // before, as when a buffer is filled again too soon, it is left to the race checker.
  [[nodiscard]] bool follows_start(const Mark& mark, const EarlyUse& use) const {
    const Ticket ticket = mark.ticket;
    const unsigned warp = use.access.warp.index;
    const Sighting start{ticket.thread / warp_size, lane_bit(ticket.thread % warp_size),
                         mark.started};
    return start.warp == warp || ledger.lanes_after(start, warp, lane_bit(use.lane)) != 0 ||
           ledger.queue(warp * warp_size + use.lane, ticket.stream).batch > ticket.batch;
  }

  [[gnu::noinline]] void judge(const Mark& mark, const EarlyUse& use) const {
    Journal& journal = *use.access.warp.block.journal;
    if (mark.reduces && use.access.kind == AccessKind::atomic) return;
    if (follows_start(mark, use) &&
        journal.is_first(Problem::unfinished_copy, use.access.instruction))
      journal.diagnostics.push_back(explain(use, ledger));
  }

  Marks targets_, sources_;
  std::vector<SourceLine> lines_;
  std::map<unsigned, Mark> last_bulk_stores_;  // by thread
};

Flights& flights_of(const Block& block) { return block.attachments.get<Flights>(block); }

// Bulk copies reach shared memory by another way than loads and stores do.
void check_proxy_fence(const Access& access) {
  const Instruction& instruction = access.instruction;
  const bool is_bulk = access.only_thread.has_value();
  if (access.kind == AccessKind::load && !is_bulk) return;
  auto& unfenced = flights_of(access.warp.block).unfenced_stores;
  Journal& journal = *access.warp.block.journal;
  const SourceLine line = user_line(access.warp, instruction);
  access.for_each_run([&](Range run) {
    for_each_piece<16>(addresses_of(access, run), [&](std::uint64_t piece, Range /*part*/) {
      if (!is_bulk) {
        unfenced[piece] = line;
      } else if (const auto store = unfenced.extract(piece);
                 store && access.kind == AccessKind::load &&
                 journal.is_first(Problem::data_race, instruction)) {
        journal.diagnostics.push_back(explain_missing_fence(access, store.mapped()));
      }
    });
  });
}

}  // namespace

void CopyChecker::listen_if_needed(Grid& grid) {
  listener_.has_bulk_stores = false;
  for (const Code* code : grid.reach.codes) {
    for (const Instruction& instruction : code->instructions) {
      // A kernel of CUB's or its like is trusted with its own memory.
      if (!is_copy(instruction) || (instruction.is_from_library && !instruction.line)) continue;
      is_listening_ = true;
      listener_.has_bulk_stores |= instruction.memory.completion == Completion::bulk_group;
    }
  }
  if (is_listening_) grid.machine.observers.add(listener_);
}

void CopyChecker::on_grid_pause(Grid& grid) {
  if (std::exchange(is_listening_, false)) grid.machine.observers.remove(listener_);
}

void CopyChecker::Listener::on_block_start(Block& block) { flights_of(block).clear(); }

void CopyChecker::Listener::on_block_end(Block& block) { flights_of(block).check_end(block); }

void CopyChecker::Listener::on_copy_step(const CopyStep& step) {
  Flights& flights = flights_of(step.warp.block);
  if (step.kind == CopyStep::Kind::proxy_fence) return flights.unfenced_stores.clear();
  flights.ledger.follow(step);
}

void CopyChecker::Listener::on_barrier_step(const BarrierStep& step) {
  flights_of(step.warp.block).ledger.follow(step);
}

void CopyChecker::Listener::on_access(const Access& access) {
  Flights& flights = flights_of(access.warp.block);
  flights.check(access);
  if (is_copy(access.instruction)) flights.add(access);
  if (has_bulk_stores && access.region->space == Space::shared) check_proxy_fence(access);
}

}  // namespace emulator::copies
