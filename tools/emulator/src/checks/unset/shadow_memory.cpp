#include "checks/unset/shadow_memory.hpp"

#include <algorithm>
#include <cstring>

namespace emulator::unset {

// calloc leaves the pages of a large array unmapped until they are used.
ShadowMemory::ShadowMemory(const Region& region)
    : size_(region.lane_stride != 0 ? region.lane_stride * warp_size : region.size),
      bits_(static_cast<std::uint64_t*>(std::calloc(words(), sizeof(std::uint64_t)))) {
  if (!bits_) throw std::bad_alloc();
}

const Source* ShadowMemory::source_at(std::uint64_t index) const {
  const auto found = results_.find(index / result_bytes);
  return found != results_.end() ? sources_[found->second[index % result_bytes]] : nullptr;
}

void ShadowMemory::for_each_unset_run(Range bytes, const std::function<void(Range)>& visit) const {
  if (all_set()) return;
  Range run;
  for_each_word(bytes, [&](std::uint64_t word, std::uint64_t bits) {
    for_each_run_of_bits(bits & ~bits_[word], word * 64, [&](Range next) {
      if (run.count != 0 && next.first != run.end()) visit(std::exchange(run, {}));
      run = {run.count != 0 ? run.first : next.first, run.count + next.count};
    });
  });
  if (run.count != 0) visit(run);
}

bool ShadowMemory::set(Range bytes) {
  if (all_set()) return false;
  std::uint64_t count = size_ - set_count_;
  if (bytes.count != size_) {
    count = 0;
    for_each_word(bytes,
                  [&](std::uint64_t word, std::uint64_t bits) { count += set_word(word, bits); });
  }
  count_as_set(count);
  return count != 0;
}

bool ShadowMemory::set(const Access& store) {
  std::uint64_t count = set_count_.load(std::memory_order_relaxed);
  const std::uint64_t before = count;
  store.for_each_run([&](Range run) {
    for_each_word(run,
                  [&](std::uint64_t word, std::uint64_t bits) { count += set_word(word, bits); });
  });
  set_count_.store(count, std::memory_order_relaxed);
  return count != before;
}

bool ShadowMemory::unset(Range bytes, const Source* source) {
  if (all_set()) {
    std::fill_n(bits_.get(), words(), UINT64_MAX);
    results_.clear();
  }
  std::uint64_t count = 0;
  for_each_word(bytes, [&](std::uint64_t word, std::uint64_t bits) {
    count += std::popcount(bits & std::exchange(bits_[word], bits_[word] & ~bits));
  });
  set_count_.store(set_count_.load(std::memory_order_relaxed) - count, std::memory_order_relaxed);
  if (source == nullptr && results_.empty()) return count != 0;

  const std::size_t index =
      std::min<std::size_t>(std::ranges::find(sources_, source) - sources_.begin(), UINT8_MAX);
  if (index == sources_.size()) sources_.push_back(source);
  for_each_piece<result_bytes>(bytes, [&](std::uint64_t number, Range part) {
    if (source == nullptr && !results_.contains(number)) return;
    for (std::uint8_t& held : std::span(results_[number]).subspan(part.first, part.count)) {
      count += std::exchange(held, index) != index ? 1 : 0;
    }
  });
  return count != 0;
}

void ShadowMemory::reset() {
  if (set_count_.load(std::memory_order_relaxed) != 0) std::fill_n(bits_.get(), words(), 0);
  set_count_.store(0, std::memory_order_relaxed);
  if (!results_.empty()) results_.clear();
}

void ShadowMemory::note_writer(const Access& store) {
  const Grid& grid = store.warp.block.grid;
  const std::uint64_t key = grid.operation.id << 8 | store.bytes;
  if (writer_key_.load(std::memory_order_relaxed) >= key) return;
  const std::lock_guard lock(writer_lock_);
  if (writer_key_ >= key) return;
  writer_key_ = key;
  const unsigned element_bytes = store.instruction.is_plain(AccessKind::store)
                                     ? ptx::size_of(store.instruction.type)
                                     : store.bytes;
  writer_ = std::make_unique<Writer>(
      Writer{grid.operation.name, grid.operation.origin, grid.launch.grid, grid.launch.block,
             element_bytes, std::max(store.bytes, writer_ ? writer_->widest_store : 0)});
}

}  // namespace emulator::unset
