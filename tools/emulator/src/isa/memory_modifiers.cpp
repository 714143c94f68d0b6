#include "isa/memory_modifiers.hpp"

#include <array>

namespace emulator::isa {

Space take_space(Decoder& decoder) {
  constexpr std::array spaces{Space::global, Space::constant, Space::shared,
                              Space::shared, Space::shared,   Space::local,
                              Space::param,  Space::param,    Space::param};
  const auto named =
      decoder.take_one_of({"global", "const", "shared", "shared::cta", "shared::cluster", "local",
                           "param", "param::entry", "param::func"});
  return named ? spaces.at(*named) : Space::generic;
}

void take_memory_modifiers(Decoder& decoder, Order default_order) {
  MemoryEffect& memory = decoder.instruction.memory;
  memory.space = take_space(decoder);
  const auto order =
      decoder.take_one_of({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel"});
  memory.order = order ? static_cast<Order>(*order) : default_order;
  memory.names_order = order.has_value();
  if (memory.order == Order::volatile_) memory.scope = Scope::system;
  if (const auto scope = decoder.take_one_of({"cta", "gpu", "sys"}))
    memory.scope = static_cast<Scope>(*scope);
  if (decoder.take("cluster")) memory.scope = Scope::block;
  take_cache_hints(decoder);
}

void take_cache_hints(Decoder& decoder) {
  MemoryEffect& memory = decoder.instruction.memory;
  if (decoder.take_one_of({"cg", "cv"})) memory.cache = MemoryEffect::Cache::bypass;
  if (decoder.take("nc")) memory.cache = MemoryEffect::Cache::read_only;
  while (decoder.take_one_of({"ca", "cs", "lu", "wb", "wt", "mmio", "L2::64B", "L2::128B",
                              "L2::256B", "L2::cache_hint", "L2::evict_normal",
                              "L2::evict_unchanged", "L2::evict_first", "L2::evict_last",
                              "L1::evict_normal", "L1::evict_unchanged", "L1::evict_first",
                              "L1::evict_last", "L1::no_allocate"})) {
  }
}

void set_access(Decoder& decoder, MemoryEffect::Route route, AccessKind kind) {
  decoder.instruction.memory.route = route;
  decoder.instruction.memory.kind = kind;
}

}  // namespace emulator::isa
