// Loads, stores, fences, and hints to the caches.
#include <algorithm>
#include <cstring>

#include "engine/access.hpp"
#include "isa/isa.hpp"
#include "isa/memory_modifiers.hpp"

namespace emulator::isa {
namespace {

// The register that holds a T of memory.
template <class T>
using Held = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

template <class T>
T read_at(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

// In memory, the elements of one lane's vector lie together.
template <class T, unsigned count>
using Vectors = Lanes<std::array<T, count>>;

template <class T, unsigned count>
void load(Warp& warp, const Instruction& instruction, Mask lanes) {
  Access access(warp, instruction, AccessKind::load, count * sizeof(T));
  access_memory(access, {warp, instruction}, lanes, [&](const Access& at) {
    if constexpr (count == 1 && sizeof(T) == sizeof(Held<T>)) {
      load_bytes(at, warp.lanes_of<T>(instruction.out[0]));
    } else {
      alignas(64) Vectors<T, count> loaded;
      load_bytes(at, loaded.data());
      std::array<Lanes<Held<T>>, count> elements;
      for (unsigned lane = 0; lane < warp_size; ++lane) {
#pragma GCC unroll 4
        for (unsigned i = 0; i < count; ++i)
          elements[i][lane] = static_cast<Held<T>>(+loaded[lane][i]);
      }
      for (unsigned i = 0; i < count; ++i)
        warp.write(instruction.out[i], elements[i].data(), at.lanes);
    }
    if (instruction.memory.is_strong()) {
      warp.note_poll(at.region->address + at.start,
                     warp.value(instruction.out[0], first_lane(at.lanes)));
    }
  });
}

// A kernel's parameter, by name: every lane gets the same value, and nothing can go wrong.
template <class T>
void load_parameter(Warp& warp, const Instruction& instruction, Mask lanes) {
  const std::byte* data =
      warp.block.grid.parameters.data + warp.value(instruction.in[0], 0) + instruction.immediate;
  for (const Operand& target : instruction.out) {
    Lanes<Held<T>> values;
    values.fill(read_at<T>(data));
    warp.write(target, values.data(), lanes);
    data += sizeof(T);
  }
}

template <class T, unsigned count>
void store(Warp& warp, const Instruction& instruction, Mask lanes) {
  Access access(warp, instruction, AccessKind::store, count * sizeof(T));
  alignas(64) Vectors<T, count> vectors;
  const void* values = warp.read<T>(instruction.in[1]);
  if constexpr (count != 1 || sizeof(T) != sizeof(Held<T>)) {
    std::array<const Held<T>*, count> elements;
    for (unsigned i = 0; i < count; ++i) elements[i] = warp.read<Held<T>>(instruction.in[1 + i]);
    for (unsigned lane = 0; lane < warp_size; ++lane) {
#pragma GCC unroll 4
      for (unsigned i = 0; i < count; ++i) vectors[lane][i] = elements[i][lane];
    }
    values = vectors.data();
  }
  access_memory(access, {warp, instruction}, lanes, [&](Access& at) { store_bytes(at, values); });
  if (instruction.memory.is_strong() && access.changed != 0) ++warp.block.changes;
}

// A block's stores reach memory before any flag that it sets, so a fence matters only to the
// checker.
void fence(Warp& warp, const Instruction& instruction, Mask lanes) {
  warp.polled = true;  // a fence in a loop makes the compiler load again, as volatile does
  warp.block.observers.on_fence(warp, instruction, lanes);
}

// Returns choose(T{}), for the integer type T that moves values of `type`.
template <class Choose>
Execute for_type(Type type, Choose choose) {
  switch (ptx::size_of(type)) {
    case 1:
      return ptx::is_signed(type) ? choose(std::int8_t{}) : choose(std::uint8_t{});
    case 2:
      return ptx::is_signed(type) ? choose(std::int16_t{}) : choose(std::uint16_t{});
    case 4:
      return choose(std::uint32_t{});
    case 8:
    case 16:  // as a vector of two
      return choose(std::uint64_t{});
    default:
      throw UnsupportedForm{};
  }
}

// Returns choose<count>(), for the elements of a vector of T.
template <class T, class Choose>
Execute for_count(std::size_t count, Choose choose) {
  if (count == 1) return choose.template operator()<1>();
  if (count == 2) return choose.template operator()<2>();
  if constexpr (sizeof(T) <= 4) {
    if (count == 4) return choose.template operator()<4>();
  }
  throw UnsupportedForm{};
}

Type take_access(Decoder& decoder, AccessKind kind, std::size_t address) {
  set_access(decoder, MemoryEffect::Route::plain, kind);
  take_memory_modifiers(decoder, Order::weak);
  decoder.take_one_of({"v2", "v4"});
  decoder.address(address);
  return decoder.take_type();
}

Execute decode_load(Decoder& decoder) {
  const Type type = take_access(decoder, AccessKind::load, 1);
  decoder.output(0, type);
  Instruction& instruction = decoder.instruction;
  if (instruction.memory.space == Space::param && !instruction.in[0].is_register()) {
    instruction.dependence = Dependence::launch;
    return for_type(type, []<class T>(T) -> Execute { return load_parameter<T>; });
  }
  return for_type(type, [&]<class T>(T) {
    return for_count<T>(instruction.out.size(),
                        []<unsigned count>() -> Execute { return load<T, count>; });
  });
}

Execute decode_store(Decoder& decoder) {
  const Type type = take_access(decoder, AccessKind::store, 0);
  decoder.input(1, type);
  return for_type(type, [&]<class T>(T) {
    return for_count<T>(decoder.instruction.in.size() - 1, []<unsigned count>() -> Execute {
      return store<std::make_unsigned_t<T>, count>;
    });
  });
}

Execute decode_fence(Decoder& decoder) {
  // These order only what the asynchronous copies, the textures or a cluster's other blocks see.
  if (decoder.has("proxy") || decoder.has("mbarrier_init")) return decode_proxy_fence(decoder);
  decoder.take_one_of({"sc", "gl"});
  decoder.take_one_of({"sync_restrict::shared::cta", "sync_restrict::shared::cluster"});
  take_memory_modifiers(decoder, Order::acq_rel);
  return fence;
}

}  // namespace

Execute decode_memory(Decoder& decoder) {
  const std::string_view name = decoder.name();
  if (name == "ld" || name == "ldu") return decode_load(decoder);
  if (name == "st") return decode_store(decoder);
  if (name == "membar" || name == "fence") return decode_fence(decoder);
  using enum Opcode;
  if (!decoder.instruction.is_one_of({prefetch, prefetchu, applypriority, discard, createpolicy}))
    return nullptr;
  take_space(decoder);
  decoder.take_one_of({"L1", "L2"});
  take_cache_hints(decoder);
  if (decoder.opcode() != createpolicy) return do_nothing;
  decoder.take_one_of({"fractional", "range", "cvt"});
  decoder.output(0, decoder.take_type());
  return give_zero;
}

}  // namespace emulator::isa
