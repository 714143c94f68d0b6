#include "engine/repeats.hpp"

#include <algorithm>
#include <cstring>

#include "engine/access.hpp"
#include "engine/machine.hpp"
#include "support/hash.hpp"

namespace emulator {
namespace {

// Work is counted in instructions, once for each warp.
constexpr std::uint64_t least_work = 1000;
constexpr std::uint64_t most_bytes_hashed_for_each_instruction = 128;

constexpr std::size_t max_histories = 1024;
constexpr std::size_t max_outcomes = 4;
constexpr std::uint64_t max_kept_bytes = 512 << 20;

// On an allocation.
struct LastHash {
  std::uint64_t version = UINT64_MAX;
  Hash hash{};
};

// On a journal.
struct Touched : std::vector<Region*> {};

}  // namespace

// Null if the launch is new, or hashing its memory would cost more than it could save. A loop whose
// data keeps changing is looked at less and less often.
std::shared_ptr<Repeats::History> Repeats::promising_history(const Launch& launch) {
  const auto found = histories_.find(launch);
  if (found == histories_.end()) return nullptr;
  History& history = *found->second;
  if (std::ranges::any_of(history.touched, &Allocation::freed)) {
    histories_.erase(found);
    return nullptr;
  }
  std::uint64_t bytes = 0;
  for (const AllocationPointer& allocation : history.touched) bytes += allocation->size;
  const bool is_due = history.runs - std::bit_floor(history.runs) < 3;
  return is_due && bytes <= history.work * most_bytes_hashed_for_each_instruction ? found->second
                                                                                  : nullptr;
}

// The emulator does not see the host write to managed or pinned memory. But a right program leaves
// alone what a kernel uses, until it has waited for that kernel.
std::vector<Repeats::Fingerprint> Repeats::fingerprints(History& history) {
  const bool host_may_have_written = std::exchange(history.epoch, epoch_) != epoch_;
  std::vector<Fingerprint> prints;
  for (const AllocationPointer& allocation : history.touched) {
    LastHash& last = allocation->attachments.get<LastHash>();
    if (last.version != allocation->version ||
        (host_may_have_written && allocation->host_can_reach())) {
      const Range all{0, allocation->size};
      last = {allocation->version,
              hash_of({allocation->bytes_to_read(all), all.count}, machine_.workers)};
    }
    prints.push_back({last.hash, allocation->shadow_version});
  }
  return prints;
}

bool Repeats::replay(const Launch& launch, Operation& operation) {
  const std::shared_ptr<History> history = promising_history(launch);
  if (!history || history->outcomes.empty() || operation.parent != nullptr) return false;
  const auto outcome =
      std::ranges::find(history->outcomes, fingerprints(*history), &Outcome::before);
  if (outcome == history->outcomes.end()) return false;
  const auto& written = outcome->written;
  if (!written) return false;
  bool is_refused = false;
  machine_.observers.on_repeat_offered(operation, *outcome->operation, is_refused);
  if (is_refused) return false;

  for (const auto& [index, bytes] : *written) {
    Allocation& allocation = *history->touched[index];
    std::memcpy(allocation.bytes_to_write({0, bytes.size()}), bytes.data(), bytes.size());
    allocation.attachments.get<LastHash>() = {allocation.version, outcome->after[index].hash};
  }
  history->runs = 1;
  machine_.observers.on_repeat(operation, *outcome->operation);
  return true;
}

void Repeats::remember(History& history, Outcome outcome) {
  const bool came_round = std::erase_if(history.outcomes, [&](const Outcome& earlier) {
                            return earlier.before == outcome.before;
                          }) != 0;
  std::vector<std::size_t> changed;
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i < history.touched.size(); ++i) {
    if (outcome.before[i] == outcome.after[i]) continue;
    // The observers' knowledge cannot be put back, and the host may own a part of its memory.
    if (outcome.before[i].shadow_version != outcome.after[i].shadow_version) return;
    if (history.touched[i]->host_can_reach()) return;
    changed.push_back(i);
    bytes += history.touched[i]->size;
  }
  if (changed.empty() || (came_round && kept_bytes_ + bytes <= max_kept_bytes)) {
    kept_bytes_ += bytes;
    outcome.written.emplace();
    for (const std::size_t i : changed) {
      const Allocation& allocation = *history.touched[i];
      outcome.written->try_emplace(i, allocation.data, allocation.data + allocation.size);
    }
  }
  if (history.outcomes.size() == max_outcomes) history.outcomes.erase(history.outcomes.begin());
  history.outcomes.push_back(std::move(outcome));
}

Repeats::Recording::Recording(Repeats& repeats, const Launch& launch, Operation& operation)
    : repeats_(repeats), launch_(launch), operation_(operation) {
  const Reach& reach = launch.kernel->reach();
  if (reach.communicates) repeats.distrust_host_memory();  // it may tell the host that work is over
  is_abandoned_ = !reach.is_repeatable || launch.cooperative || operation.parent != nullptr;
  if (!is_abandoned_) history_ = repeats.promising_history(launch);
  if (history_ && !history_->touched.empty()) before_ = repeats.fingerprints(*history_);
  operation.may_be_repeated = history_ != nullptr;
}

void Repeats::Recording::finish(std::uint64_t work) {
  if (is_abandoned_ || work < least_work) return;
  if (repeats_.histories_.size() == max_histories) {
    repeats_.histories_.clear();
    repeats_.kept_bytes_ = 0;
  }
  std::shared_ptr<History>& history = repeats_.histories_[launch_];
  if (!history) history = std::make_shared<History>();
  history->work = work;
  ++history->runs;
  if (!history_) return;
  if (touched_more_) {
    history_->outcomes.clear();
  } else {
    repeats_.remember(*history_, {before_.value_or(std::vector<Fingerprint>{}),
                                  repeats_.fingerprints(*history_),
                                  {},
                                  operation_.shared_from_this()});
  }
}

Repeats::Recording::Watching::Watching(Recording& recording) : recording(recording) {
  if (recording.history_) recording.repeats_.machine_.observers.add(*this);
}

Repeats::Recording::Watching::~Watching() {
  if (recording.history_) recording.repeats_.machine_.observers.remove(*this);
}

void Repeats::Recording::Watching::on_access(const Access& access) {
  auto& touched = access.warp.block.journal->attachments.get<Touched>();
  if (std::ranges::find(touched, access.region) == touched.end()) touched.push_back(access.region);
}

void Repeats::Recording::Watching::on_merge(Grid& /*grid*/, Journal& journal) {
  std::vector<AllocationPointer>& known = recording.history_->touched;
  for (const Region* region : std::exchange(journal.attachments.get<Touched>(), {})) {
    const AllocationPointer allocation = as_allocation(*region)->shared_from_this();
    if (std::ranges::find(known, allocation) != known.end()) continue;
    known.push_back(allocation);
    recording.history_->outcomes.clear();
    recording.touched_more_ = true;
  }
}

}  // namespace emulator
