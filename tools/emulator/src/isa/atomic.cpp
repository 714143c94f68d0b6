// atom and red. The lanes take their turns in order.
#include "isa/atomic.hpp"

#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>

#include "engine/function_builder.hpp"
#include "isa/arithmetic/float_modes.hpp"
#include "isa/isa.hpp"
#include "isa/memory_modifiers.hpp"
#include "isa/settings.hpp"
#include "isa/small_floats.hpp"

namespace emulator::isa {
namespace {

using std::uint32_t, std::uint64_t;

// An atomic addition of floats in global memory flushes subnormal numbers to zero. A bulk copy's
// does not.
uint32_t add_floats(uint32_t a, uint32_t b, bool flushes) {
  const auto flushed = [&](float x) {
    return flushes && std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0F, x) : x;
  };
  const float sum = flushed(flushed(std::bit_cast<float>(a)) + flushed(std::bit_cast<float>(b)));
  return std::isnan(sum) ? 0x7fffffff : std::bit_cast<uint32_t>(sum);
}

// For one 16-bit float, or a pair. min and max ignore a NaN, and take -0 to be less than +0.
[[gnu::noinline]] uint32_t update_short_floats(Update update, Type type, uint32_t old, uint32_t b) {
  const FloatFormat format = type == Type::f16 || type == Type::f16x2 ? half_format : bfloat_format;
  uint32_t result = 0;
  for (unsigned shift = 0; shift < 8 * ptx::size_of(type); shift += 16) {
    const double x = format.value_of(old >> shift);
    const double y = format.value_of(b >> shift);
    const bool is_less = x < y || (x == y && std::signbit(x));
    const bool keeps = std::isnan(y) || (!std::isnan(x) && is_less == (update == Update::min));
    result |= format.round(update == Update::add ? x + y : keeps ? x : y) << shift;
  }
  return result;
}

[[gnu::always_inline]] inline uint64_t add(const Instruction& instruction, uint64_t a, uint64_t b,
                                           Space space) {
  const Type type = instruction.type;
  const bool is_copy = instruction.memory.route == MemoryEffect::Route::copy;
  if (type == Type::f32) return add_floats(a, b, space != Space::shared && !is_copy);
  if (type != Type::f64) return a + b;
  const double x = std::bit_cast<double>(a), y = std::bit_cast<double>(b);
  return std::bit_cast<uint64_t>(with_gpu_nan(x + y, x, y));
}

template <class T>
[[gnu::always_inline]] inline T updated(const Instruction& instruction, T old, T b, T c,
                                        Space space) {
  using Signed = std::make_signed_t<T>;
  const Type type = instruction.type;
  if (ptx::is_float(type) && type < Type::f32)
    return update_short_floats(instruction.memory.update, type, old, b);
  const bool is_less =
      ptx::is_signed(type) ? static_cast<Signed>(old) < static_cast<Signed>(b) : old < b;
  // clang-format off
  switch (instruction.memory.update) {
    case Update::add: return add(instruction, old, b, space);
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

// Updates the T that is `offset` bytes into each lane's access, or leaves that for the journal's
// commit. Returns false if it was left, and `previous` is then unset.
template <class T, class Held>
[[gnu::always_inline]] inline bool update_lanes(Access& at, unsigned offset, const Held* b,
                                                const Held* c, Lanes<uint64_t>& previous) {
  Region& region = *at.region;
  Block& block = at.warp.block;
  if (region.space == Space::global && block.journal->is_buffered) {
    for (const unsigned lane : EachLane{at.lanes})
      block.journal->updates.add(region, at.index(lane) + offset, b[lane], at.instruction);
    at.changed = at.lanes;
    return false;
  }
  Mask changed = 0;
  for (const unsigned lane : EachLane{at.lanes}) {
    bool changes = false;
    previous[lane] = update<T>(at.instruction, region.data + at.index(lane) + offset, b[lane],
                               c[lane], region.space, changes);
    changed |= static_cast<Mask>(changes) << lane;
  }
  at.changed = offset == 0 ? changed : at.changed | changed;
  ++region.version;
  if (changed != 0) ++block.changes;
  return true;
}

// previous[i] holds what the lanes found, for output i.
void give_results(Access& at, const Lanes<uint64_t>* previous) {
  Warp& warp = at.warp;
  at.previous = previous->data();
  const std::vector<Operand>& results = at.instruction.out;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (warp.frame->code.registers[results[i].number].readers.empty()) continue;
    for (const unsigned lane : EachLane{at.lanes})
      warp.set_value(results[i], lane, previous[i][lane]);
    warp.polled = true;
    if (at.changed == 0)
      warp.note_poll(at.region->address + at.start, previous[i][first_lane(at.lanes)]);
  }
}

// `flags` holds the number of elements. Each of a vector's is updated by itself.
template <class T>
void atomic(Warp& warp, const Instruction& instruction, Mask lanes) {
  using Held = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  Access access(warp, instruction, AccessKind::atomic, instruction.flags * sizeof(T));
  std::array<Lanes<uint64_t>, 16 / sizeof(T)> previous;
  access_memory(access, {warp, instruction}, lanes, [&](Access& at) {
    bool is_done = false;
    for (unsigned i = 0; i < instruction.flags; ++i) {
      is_done = update_lanes<T>(at, i * sizeof(T), warp.read<Held>(instruction.in[1 + i]),
                                warp.read<Held>(instruction.in.back()), previous[i]);
    }
    if (is_done) give_results(at, previous.data());
  });
}

// An exchange or a compare-and-swap of 128 bits, each of whose operands is two registers.
void swap_128_bits(Warp& warp, const Instruction& instruction, Mask lanes) {
  using Halves = std::array<uint64_t, 2>;
  Access access(warp, instruction, AccessKind::atomic, sizeof(Halves));
  std::array<Lanes<uint64_t>, 2> previous;
  access_memory(access, {warp, instruction}, lanes, [&](Access& at) {
    at.changed = 0;
    for (const unsigned lane : EachLane{at.lanes}) {
      const auto operand = [&](std::size_t first) {
        return Halves{warp.value(instruction.in[first], lane),
                      warp.value(instruction.in[first + 1], lane)};
      };
      auto& place = *reinterpret_cast<Halves*>(at.region->data + at.index(lane));
      const Halves old = place;
      if (instruction.memory.update == Update::exch || old == operand(1))
        place = operand(instruction.in.size() - 2);
      if (place != old) at.changed |= lane_bit(lane);
      previous[0][lane] = old[0];
      previous[1][lane] = old[1];
    }
    ++at.region->version;
    if (at.changed != 0) ++warp.block.changes;
    give_results(at, previous.data());
  });
}

// Returns use(T{}), for the unsigned type of that many bytes.
template <class Use>
auto with_word_of(unsigned bytes, Use use) {
  return bytes == 2 ? use(std::uint16_t{}) : bytes == 4 ? use(uint32_t{}) : use(uint64_t{});
}

}  // namespace

Type take_update(Decoder& decoder) {
  Instruction& instruction = decoder.instruction;
  decoder.take("noftz");
  instruction.memory.update = static_cast<Update>(require_one_of(
      decoder, {"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"}));
  const Type type = decoder.take_type();
  if (ptx::size_of(type) < 2) throw UnsupportedForm{};
  if (instruction.memory.update < Update::exch) {
    instruction.reduce = with_word_of(ptx::size_of(type), []<class T>(T) { return &reduce<T>; });
  }
  return type;
}

void update_bytes(Access& access, const void* values) {
  with_word_of(access.bytes, [&]<class T>(T) {
    const auto* operands = static_cast<const T*>(values);
    Lanes<uint64_t> previous;
    update_lanes<T>(access, 0, operands, operands, previous);
  });
}

Execute decode_atomic(Decoder& decoder) {
  const bool has_result = decoder.opcode() == Opcode::atom;
  if (!has_result && decoder.opcode() != Opcode::red) return nullptr;
  Instruction& instruction = decoder.instruction;
  set_access(decoder, MemoryEffect::Route::plain, AccessKind::atomic);
  take_memory_modifiers(decoder, Order::relaxed);
  const Type type = take_update(decoder);
  decoder.take_one_of({"v2", "v4", "v8"});

  std::size_t next = 0;
  if (has_result) decoder.output(next++, type);
  decoder.address(next++);
  decoder.input(next++, type);
  instruction.flags = instruction.in.size() - 1;
  if (instruction.memory.update == Update::cas) decoder.input(next, type);
  if (type == Type::b128) return swap_128_bits;
  if (instruction.flags * ptx::size_of(type) > 16) return nullptr;
  return with_word_of(ptx::size_of(type), []<class T>(T) { return &atomic<T>; });
}

}  // namespace emulator::isa
