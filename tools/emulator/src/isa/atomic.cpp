// atom and red. The lanes take their turns in order.
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>

#include "engine/access.hpp"
#include "isa/half.hpp"
#include "isa/isa.hpp"
#include "isa/memory_modifiers.hpp"

namespace emulator::isa {
namespace {

using std::uint32_t, std::uint64_t;

// An atomic addition of floats in global memory flushes subnormal numbers to zero.
uint32_t add_floats(uint32_t a, uint32_t b, bool flushes) {
  const auto flushed = [&](float x) {
    return flushes && std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0F, x) : x;
  };
  const float sum = flushed(flushed(std::bit_cast<float>(a)) + flushed(std::bit_cast<float>(b)));
  return std::isnan(sum) ? 0x7fffffff : std::bit_cast<uint32_t>(sum);
}

uint32_t add_halves(std::uint16_t a, std::uint16_t b) {
  return float_to_half(half_to_float(a) + half_to_float(b));
}

[[gnu::always_inline]] inline uint64_t add(Type type, uint64_t a, uint64_t b, Space space) {
  switch (type) {
    case Type::f16:
      return add_halves(a, b);
    case Type::f16x2:
      return add_halves(a, b) | add_halves(a >> 16, b >> 16) << 16;
    case Type::f32:
      return add_floats(a, b, space != Space::shared);
    case Type::f64:
      return std::bit_cast<uint64_t>(std::bit_cast<double>(a) + std::bit_cast<double>(b));
    default:
      return a + b;
  }
}

template <class T>
[[gnu::always_inline]] inline T updated(const Instruction& instruction, T old, T b, T c,
                                        Space space) {
  using Signed = std::make_signed_t<T>;
  const Type type = instruction.type;
  const bool is_less =
      ptx::is_signed(type) ? static_cast<Signed>(old) < static_cast<Signed>(b) : old < b;
  // clang-format off
  switch (instruction.memory.update) {
    case Update::add: return add(type, old, b, space);
    case Update::min: return is_less ? old : b;
    case Update::max: return is_less ? b : old;
    case Update::inc: return old >= b ? 0 : old + 1;
    case Update::dec: return old == 0 || old > b ? b : old - 1;
    case Update::bit_and: return old & b;
    case Update::bit_or: return old | b;
    case Update::bit_xor: return old ^ b;
    case Update::exch: return b;
    default: return old == b ? c : old;
  }
  // clang-format on
}

// Returns what was there.
template <class T>
[[gnu::always_inline]] inline T update(const Instruction& instruction, std::byte* data, T b, T c,
                                       Space space, bool& changes) {
  const std::atomic_ref<T> place(*reinterpret_cast<T*>(data));
  T old = place.load(std::memory_order_relaxed);
  T result = updated(instruction, old, b, c, space);
  // The host may be using atomics on the same managed or pinned memory at this moment.
  const bool is_shared_with_host = instruction.memory.scope == Scope::system;
  if (!is_shared_with_host) place.store(result, std::memory_order_relaxed);
  while (is_shared_with_host && !place.compare_exchange_weak(old, result)) {
    result = updated(instruction, old, b, c, space);
  }
  changes = result != old;
  return old;
}

template <class T>
void reduce(std::span<const PendingUpdate> updates) {
  const Instruction& instruction = *updates[0].instruction;
  for (std::size_t i = 0; i < updates.size();) {
    std::byte* const place = updates[i].place;
    T value;
    std::memcpy(&value, place, sizeof value);
    for (; i < updates.size() && updates[i].place == place; ++i) {
      value = updated<T>(instruction, value, updates[i].value, 0, Space::global);
    }
    std::memcpy(place, &value, sizeof value);
  }
}

template <class T>
void atomic(Warp& warp, const Instruction& instruction, Mask lanes) {
  using Held = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  Access access(warp, instruction, AccessKind::atomic, sizeof(T));
  Lanes<uint64_t> previous;
  access_memory(access, {warp, instruction}, lanes, [&](Access& at) {
    Region& region = *at.region;
    Journal& journal = *warp.block.journal;
    const auto* b = warp.read<Held>(instruction.in[1]);
    if (region.space == Space::global && journal.is_buffered) {
      for (const unsigned lane : EachLane{at.lanes})
        journal.updates.add(region, at.index(lane), b[lane], instruction);
      at.changed = at.lanes;
      return;
    }
    const auto* c = warp.read<Held>(instruction.in.back());
    Mask changed = 0;
    for (const unsigned lane : EachLane{at.lanes}) {
      bool changes = false;
      previous[lane] = update<T>(instruction, region.data + at.index(lane), b[lane], c[lane],
                                 region.space, changes);
      changed |= static_cast<Mask>(changes) << lane;
    }
    at.changed = changed;
    at.previous = previous.data();
    ++region.version;
    if (changed != 0) ++warp.block.changes;
    if (instruction.out.empty() ||
        warp.frame->code.registers[instruction.out[0].number].readers.empty())
      return;
    auto* results = warp.lanes_of<Held>(instruction.out[0]);
    for (const unsigned lane : EachLane{at.lanes}) results[lane] = previous[lane];
    warp.polled = true;
    if (changed == 0) warp.note_poll(region.address + at.start, previous[first_lane(at.lanes)]);
  });
}

template <class T>
Execute atomic_of(Instruction& instruction) {
  if (instruction.memory.update < Update::exch) instruction.reduce = reduce<T>;
  return atomic<T>;
}

}  // namespace

Execute decode_atomic(Decoder& decoder) {
  const bool has_result = decoder.opcode() == Opcode::atom;
  if (!has_result && decoder.opcode() != Opcode::red) return nullptr;
  Instruction& instruction = decoder.instruction;
  set_access(decoder, MemoryEffect::Route::plain, AccessKind::atomic);
  take_memory_modifiers(decoder, Order::relaxed);
  decoder.take("noftz");
  const auto update =
      decoder.take_one_of({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
  const Type type = decoder.take_type();
  const bool is_bfloat = type == Type::bf16 || type == Type::bf16x2;
  if (!update || is_bfloat || ptx::size_of(type) < 2) throw UnsupportedForm{};
  instruction.memory.update = static_cast<Update>(*update);

  std::size_t next = 0;
  if (has_result) decoder.output(next++, type);
  decoder.address(next++);
  decoder.input(next++, type);
  if (instruction.memory.update == Update::cas) decoder.input(next, type);
  const unsigned bytes = ptx::size_of(type);
  return bytes == 2   ? atomic_of<std::uint16_t>(instruction)
         : bytes == 4 ? atomic_of<uint32_t>(instruction)
                      : atomic_of<uint64_t>(instruction);
}

}  // namespace emulator::isa
