// Flags, counters and locks: what strong writes release, and what strong reads pick up.
#include <cstring>

#include "checks/races/thread_order.hpp"

namespace emulator::races {
namespace {

constexpr std::uint64_t cache_line_bytes = 128;

template <class Visit>
void for_each_address(const Access& access, Visit visit) {
  for (const unsigned lane : EachLane{access.lanes & ~access.repeats}) visit(access.index(lane));
}

bool counts(const Access& access) {
  const MemoryEffect& memory = access.instruction.memory;
  return access.kind == AccessKind::atomic && !memory.names_order && access.changed != 0 &&
         (memory.update == Update::add || memory.update == Update::inc ||
          memory.update == Update::dec);
}

}  // namespace

// What has been released there to this block, and to the device. Either may be null.
std::array<Flag*, 2> BlockOrder::flags_at(const Region& region, std::uint64_t index) {
  const auto find = [](auto* flags, auto key) -> Flag* {
    if (flags == nullptr) return nullptr;
    const auto found = flags->find(key);
    return found != flags->end() ? &found->second : nullptr;
  };
  return {find(&released_, region.data + index), find(region.attachments.find<Flags>(), index)};
}

void BlockOrder::observe(const Access& access) {
  const Instruction& instruction = access.instruction;
  const unsigned warp = access.warp.index;
  // A library's flag needs no second look. Nor does the volatile word that the toolkit's barriers
  // are made of before sm_80.
  const bool acquires =
      instruction.memory.acquires() || instruction.is_from_library ||
      (instruction.memory.order == Order::volatile_ && instruction.is_from_toolkit());
  const bool reaches_device =
      instruction.is_from_library || instruction.memory.scope != Scope::block;
  Clocks& clocks = edit(warp).clocks;
  for_each_address(access, [&](std::uint64_t index) {
    for (const Flag* flag : flags_at(*access.region, index)) {
      if (flag == nullptr) continue;
      const bool is_own = flag->last_block == member_.block_key(first_thread_);
      if (flag->narrow_fence && !is_own) clocks.narrow_fence = flag->narrow_fence;
      if (acquires && (reaches_device || is_own)) {
        acquire(warp, flag->released);
        continue;
      }
      clocks.observed.join(flag->released);
      if (is_own) clocks.from_block.join(flag->released);
      if (counts(access)) clocks.counted.join(flag->released);
    }
  });
  clocks.flag_line = instruction.line;
  clocks.flag_time = now_;
  clocks.flag = access.region->data + access.start;
  if (counts(access)) counter_read_at_ = ++now_;
  note_lock_taken(access);
}

void BlockOrder::note_lock_taken(const Access& access) {
  const MemoryEffect& memory = access.instruction.memory;
  if (access.kind != AccessKind::atomic || memory.update < Update::exch || access.changed == 0)
    return;
  const unsigned lane = first_lane(access.changed);
  // An exchange that finds something there takes a message out of a mailbox.
  if (memory.update == Update::exch && access.previous[lane] != 0) return;
  const std::uint32_t thread = first_thread_ + access.warp.index * warp_size + lane;
  HeldLock lock{access.region->data + access.index(lane),
                access.previous[lane],
                {member_.family.serial, thread, access.instruction.line, ++now_}};
  if (memory.acquires()) lock.gap.fenced_for_block = now_;
  if (memory.acquires() && memory.scope != Scope::block) lock.gap.fenced_for_device = now_;
  for (const Flag* flag : flags_at(*access.region, access.index(lane))) {
    if (flag != nullptr && flag->gap) lock.last_holders_gap = flag->gap;
  }
  edit(access.warp.index).lock = lock;
}

void BlockOrder::note_lock_released(const Access& access) {
  const std::shared_ptr<Knowledge>& knowledge = warps_[access.warp.index].knowledge;
  if (!knowledge || !knowledge->lock) return;
  const HeldLock lock = *knowledge->lock;
  for (const unsigned lane : EachLane{access.changed}) {
    const std::uint64_t index = access.index(lane);
    if (access.region->data + index != lock.word ||
        std::memcmp(lock.word, &lock.free_value, std::min(access.bytes, 8U)) != 0)
      continue;
    for (Flag* flag : flags_at(*access.region, index)) {
      if (flag != nullptr) flag->gap = lock.gap;
    }
    edit(access.warp.index).lock.reset();
  }
}

// An atomic adds to what was released at its address, and a store replaces it.
void BlockOrder::release_at(const Access& access, std::uint64_t index, const Clocks& clocks) {
  const Region& region = *access.region;
  const bool replaces = access.kind == AccessKind::store;
  const bool leaves_block =
      region.space != Space::shared && access.instruction.memory.scope != Scope::block;
  const bool is_narrow = clocks.fenced_for_block != clocks.fenced_for_device;
  const auto add = [&](Flag& flag, const VectorClock& clock) {
    flag.released.join(clock);
    flag.last_block = member_.block_key(first_thread_);
  };
  if (replaces) released_.erase(region.data + index);
  if (!clocks.fenced_for_block.empty() && (!leaves_block || is_narrow)) {
    add(released_[region.data + index], clocks.fenced_for_block);
  }
  if (!leaves_block) return;
  if (Flags* flags = region.attachments.find<Flags>(); flags != nullptr && replaces)
    flags->erase(index);
  if (clocks.fenced_for_block.empty()) return;

  Flag& flag = region.attachments.get<Flags>()[index];
  // A counter that launch after launch uses would otherwise grow without end.
  if (member_.family.before.holds(flag.writers)) flag = {};
  flag.writers.add(member_.family.place);
  flag.narrow_fence = is_narrow ? clocks.narrow_fence : SourceLine{};
  if (!clocks.fenced_for_device.empty()) add(flag, clocks.fenced_for_device);
}

void BlockOrder::release(const Access& access) {
  const Instruction& instruction = access.instruction;
  // A compare-and-swap that fails writes nothing.
  if (access.kind == AccessKind::atomic && instruction.memory.update == Update::cas &&
      access.changed == 0)
    return;
  const auto release_all = [&](const Clocks& clocks) {
    for_each_address(access, [&](std::uint64_t index) { release_at(access, index, clocks); });
  };
  const Knowledge* knowledge = warps_[access.warp.index].knowledge.get();
  if (instruction.memory.releases()) {
    Clocks clocks = edit(access.warp.index).clocks;
    take_snapshot(clocks, access.warp, instruction, access.lanes);
    release_all(clocks);
  } else if (knowledge != nullptr && !knowledge->clocks.fenced_for_block.empty()) {
    release_all(knowledge->clocks);
  } else if (access.kind == AccessKind::store) {
    release_all({});
  }
  note_lock_released(access);
}

Mask BlockOrder::note_cached(const Access& access) {
  has_knowledge_ = true;
  Mask cached = 0;
  std::uint64_t last_line = 0;
  bool was_cached = false;
  for (const unsigned lane : EachLane{access.lanes}) {
    const std::uint64_t line = (access.region->address + access.index(lane)) / cache_line_bytes;
    if (std::exchange(last_line, line) != line)
      was_cached = cached_lines_.try_emplace(line, now_).first->second < counter_read_at_;
    if (was_cached) cached |= lane_bit(lane);
  }
  return cached;
}

}  // namespace emulator::races
