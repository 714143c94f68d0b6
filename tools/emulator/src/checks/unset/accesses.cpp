#include "checks/unset/accesses.hpp"

#include <algorithm>

#include "checks/unset/bytes.hpp"
#include "checks/unset/shadow_registers.hpp"

namespace emulator::unset {
namespace {

using std::uint64_t;
using Route = MemoryEffect::Route;

// The registers that an access loads or stores.
std::span<const Operand> registers_of(const Access& access) {
  const Instruction& instruction = access.instruction;
  return access.kind == AccessKind::load ? std::span(instruction.out)
                                         : std::span(instruction.in).subspan(1);
}

MatrixFlow::RegisterByte place_of(const Access& access, unsigned lane, unsigned byte) {
  if (access.instruction.matrix != nullptr)
    return access.instruction.matrix->place_of(access.part, lane, byte);
  const unsigned element_bytes = access.bytes / registers_of(access).size();
  return {static_cast<std::uint8_t>(byte / element_bytes), static_cast<std::uint8_t>(lane),
          static_cast<std::uint8_t>(byte % element_bytes)};
}

// A struct is copied by several loads from one address, on one line. If none of them reads a byte
// that is set, then what they read is not just padding.
bool is_whole_value(const Access& access, const Bytes& bytes, unsigned lane) {
  constexpr std::ptrdiff_t reach = 32;
  const Instruction& load = access.instruction;
  if (load.memory.route != Route::plain) return true;
  const auto& code = access.warp.frame->code.instructions;
  const std::ptrdiff_t position = &load - code.data();
  const uint64_t lanes_start = lane * access.region->lane_stride;
  for (std::ptrdiff_t i = std::max<std::ptrdiff_t>(position - reach, 0);
       i < std::min(position + reach, std::ssize(code)); ++i) {
    const Instruction& other = code[i];
    const bool is_sibling = other.is_plain(AccessKind::load) && other.line == load.line &&
                            other.in[0].is_same_as(load.in[0]);
    const uint64_t first = access.index(lane) + other.immediate - load.immediate;
    if (!is_sibling || first - lanes_start >= access.region->size) continue;
    const uint64_t count = &other == &load ? access.bytes : 1;
    for (uint64_t byte = first; byte < first + count; ++byte) {
      if (!bytes.is_unset(byte)) return false;
    }
  }
  return true;
}

void load_shadows(const Access& access, const Bytes& bytes, Mask lanes) {
  const Instruction& load = access.instruction;
  const bool is_users = !is_library_code(load) && load.memory.space != Space::param;
  std::vector<Shadow> shadows(load.out.size());
  for (std::size_t i = 0; i < shadows.size(); ++i) {
    const Shadow* from_earlier_part =
        load.matrix != nullptr ? shadow_of(*access.warp.frame, load.out[i]) : nullptr;
    if (from_earlier_part != nullptr) shadows[i] = *from_earlier_part;
  }
  for (const unsigned lane : EachLane{lanes}) {
    const bool is_whole = is_users && is_whole_value(access, bytes, lane);
    for (unsigned byte = 0; byte < access.bytes; ++byte) {
      if (!bytes.is_unset(access.index(lane) + byte)) continue;
      const Source* earlier = bytes.source_at(access.index(lane) + byte);
      const MatrixFlow::RegisterByte place = place_of(access, lane, byte);
      Shadow& shadow = shadows[place.operand];
      if (!has_lane(shadow.lanes, place.lane)) shadow.bits[place.lane] = 0;
      shadow.lanes |= lane_bit(place.lane);
      shadow.bits[place.lane] |= uint64_t{0xff} << 8 * place.byte;
      if (earlier != nullptr || is_whole) shadow.results |= lane_bit(place.lane);
      if (shadow.source == nullptr)
        shadow.source = earlier != nullptr ? earlier : source_in_memory(access, lane);
    }
  }
  for (std::size_t i = 0; i < shadows.size(); ++i) {
    set_shadow(access.warp, *access.warp.frame, load.out[i], &shadows[i], shadows[i].lanes);
  }
}

[[gnu::noinline]] void follow_load(const Access& access, const Bytes& bytes) {
  Mask lanes = 0;
  for (const unsigned lane : EachLane{access.lanes}) {
    if (bytes.any_unset(access.bytes_of(lane))) lanes |= lane_bit(lane);
  }
  const Route route = access.instruction.memory.route;
  if (lanes == 0 || route == Route::copy || route == Route::barrier) return;
  if (route == Route::plain || route == Route::matrix) return load_shadows(access, bytes, lanes);

  const unsigned lane = first_lane(lanes);
  const Source* result = bytes.source_at(access.index(lane));
  if (route == Route::builtin) {
    return note_use(result != nullptr ? *result : *source_in_memory(access, lane), access.warp,
                    access.instruction, "the value is printed here");
  }
  // A texture's filter reads neighbours that it may give no weight, so only whole results count.
  if (result == nullptr) return;
  const Shadow shadow = wholly_unset(lanes, result);
  for (const Operand& target : access.instruction.out)
    set_shadow(access.warp, *access.warp.frame, target, &shadow, lanes);
}

// `source` is null for padding and the like, which is only unset again.
void store_unset(const Access& access, const Bytes& bytes, Range range, const Source* source) {
  if (bytes.shadow != nullptr) {
    bytes.unset(range, source);
  } else if (source != nullptr) {
    note_use(*source, access.warp, access.instruction,
             "a result that depends on it is written here, where the host will read it");
  }
}

[[gnu::noinline]] void store_shadows(const Access& access, const Bytes& bytes) {
  const std::span<const Operand> registers = registers_of(access);
  const auto shadow_in = [&](const Operand& operand) {
    return shadow_of(*access.warp.frame, operand);
  };
  if (std::ranges::none_of(registers, shadow_in)) return;
  for (const unsigned lane : EachLane{access.lanes}) {
    for (unsigned byte = 0; byte < access.bytes; ++byte) {
      const MatrixFlow::RegisterByte place = place_of(access, lane, byte);
      const Shadow* shadow = shadow_in(registers[place.operand]);
      if (shadow == nullptr || !has_lane(shadow->lanes, place.lane)) continue;
      // A byte that is partly set, as by a bit field, counts as set.
      const bool is_result = has_lane(shadow->results, place.lane);
      const std::uint8_t bits = shadow->bits[place.lane] >> 8 * place.byte;
      if (bits == 0xff || (bits != 0 && is_result)) {
        store_unset(access, bytes, {access.index(lane) + byte, 1},
                    is_result ? shadow->source : nullptr);
      }
    }
  }
}

[[gnu::noinline]] void copy_shadows(const Access& store, const Bytes& to) {
  const Access& load = *store.copied_from;
  const Bytes from(load);
  if (from.all_set()) return;
  for (const unsigned lane : EachLane{store.lanes & load.lanes}) {
    if (!from.any_unset(load.bytes_of(lane))) continue;
    // A piece of which some is set may hold mere padding.
    bool is_whole = !is_library_code(load.instruction);
    for (unsigned byte = 0; byte < load.bytes; ++byte)
      is_whole &= from.is_unset(load.index(lane) + byte);
    for (unsigned byte = 0; byte < load.bytes; ++byte) {
      const uint64_t index = load.index(lane) + byte;
      if (!from.is_unset(index)) continue;
      const Source* source = from.source_at(index);
      if (source == nullptr && is_whole) source = source_in_memory(load, lane);
      store_unset(store, to, {store.index(lane) + byte, 1}, source);
    }
  }
}

void follow_store(const Access& access, const Bytes& bytes) {
  if (bytes.shadow != nullptr) bytes.set(access);
  if (access.copied_from != nullptr) return copy_shadows(access, bytes);
  const bool is_from_registers =
      access.instruction.is_plain(AccessKind::store) || access.instruction.matrix != nullptr;
  if (access.warp.watchers != 0 && is_from_registers) store_shadows(access, bytes);
}

// The memory has been updated by now, unless the atomic is deferred.
bool found_unset(const Access& access, const Bytes& bytes, unsigned lane) {
  if (bytes.shadow != nullptr || access.previous == nullptr)
    return bytes.any_unset(access.bytes_of(lane));
  uint64_t word = word_around(*access.region, access.index(lane));
  std::memcpy(reinterpret_cast<std::byte*>(&word) + access.index(lane) % 8, &access.previous[lane],
              std::min(access.bytes, 8U));
  return word == unset_pattern;
}

void follow_atomic(const Access& access, const Bytes& bytes) {
  const Instruction& instruction = access.instruction;
  const bool is_copy = instruction.memory.route == Route::copy;
  if (!is_copy &&
      (instruction.memory.route != Route::plain || instruction.memory.update == Update::exch))
    return follow_store(access, bytes);
  if (is_copy) copy_shadows(access, bytes);
  const Shadow* operand =
      access.warp.watchers != 0 ? shadow_of(*access.warp.frame, instruction.in.back()) : nullptr;
  const bool memory_is_set = bytes.all_set();
  if (operand == nullptr && memory_is_set) return;
  for (const unsigned lane : EachLane{access.lanes}) {
    const Source* source = nullptr;
    if (!memory_is_set && found_unset(access, bytes, lane)) {
      source = bytes.source_at(access.index(lane));
      if (source == nullptr) source = source_in_memory(access, lane);
      const Shadow old = wholly_unset(lane_bit(lane), source);
      for (const Operand& target : instruction.out)
        set_shadow(access.warp, *access.warp.frame, target, &old, old.lanes);
    } else if (operand != nullptr && has_lane(operand->lanes, lane)) {
      source = operand->source;
    }
    if (source != nullptr) store_unset(access, bytes, access.bytes_of(lane), source);
  }
}

[[gnu::noinline]] void follow_any_access(const Access& access) {
  const Bytes bytes(access);
  if (access.kind == AccessKind::store) return follow_store(access, bytes);
  if (access.kind == AccessKind::atomic) return follow_atomic(access, bytes);
  if (bytes.all_set()) return;
  bool any_unset = false;
  access.for_each_run([&](Range run) { any_unset |= bytes.any_unset(run); });
  if (any_unset) follow_load(access, bytes);
}

}  // namespace

void follow_access(const Access& access) {
  // By far the commonest case.
  const auto* shadow = access.region->attachments.find<ShadowMemory>();
  if (shadow != nullptr && shadow->all_set() && access.warp.watchers == 0 &&
      access.copied_from == nullptr &&
      (access.region->space != Space::global || !has_pending_bytes(*access.warp.block.journal))) {
    return;
  }
  follow_any_access(access);
}

}  // namespace emulator::unset
