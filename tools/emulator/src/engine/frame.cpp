#include <algorithm>
#include <memory>

#include "engine/addresses.hpp"
#include "engine/local_depot.hpp"
#include "engine/program.hpp"
#include "engine/warp.hpp"

namespace emulator {
namespace {

std::uint64_t end_of_locals(const Frame& frame) {
  if (frame.locals.empty()) return frame.first_local_address;
  return frame.locals.back().address + padded(frame.locals.back().size) + gap_between_locals / 2;
}

}  // namespace

Frame::Frame(const Code& code, Frame* caller, const Instruction* call)
    : code(code),
      caller(caller),
      call(call),
      depth(caller != nullptr ? caller->depth + 1 : 0),
      stack_bytes((caller != nullptr ? caller->stack_bytes : 0) +
                  code.function->syntax.resources.stack_bytes),
      first_local_address(caller != nullptr ? end_of_locals(*caller)
                                            : emulator::first_local_address) {
  constexpr std::size_t cache_line = 64;
  std::size_t bytes = code.register_bytes;
  for (const LocalVariable& local : code.locals) bytes += padded(local.bytes) * warp_size;
  storage = std::make_unique_for_overwrite<std::byte[]>(bytes + cache_line);
  registers = storage.get() + -reinterpret_cast<std::uintptr_t>(storage.get()) % cache_line;
  std::fill_n(registers, bytes, std::byte{unset_byte});

  const auto set = [&](const Operand& address, std::uint64_t value) {
    std::fill_n(reinterpret_cast<std::uint64_t*>(registers + address.offset), warp_size, value);
  };
  std::byte* data = registers + code.register_bytes;
  locals.reserve(code.locals.size());
  for (const LocalVariable& local : code.locals) {
    locals.push_back({.space = Space::local,
                      .address = end_of_locals(*this) + gap_between_locals / 2,
                      .size = local.bytes,
                      .data = data,
                      .lane_stride = padded(local.bytes)});
    data += padded(local.bytes) * warp_size;
    set(local.address, locals.back().address);
  }

  if (caller == nullptr) return;
  const auto pass = [&](const std::vector<Operand>& addresses,
                        const std::vector<std::size_t>& passed) {
    for (std::size_t i = 0; i < std::min(addresses.size(), passed.size()); ++i) {
      set(addresses[i], caller->locals[passed[i]].address);
    }
  };
  const CallSite& site = caller->code.calls[call->immediate];
  pass(code.result_addresses, site.results);
  pass(code.argument_addresses, site.arguments);
}

Region* Frame::local_region(std::uint64_t address) {
  Frame* owner = this;
  while (owner != nullptr && address < owner->first_local_address) owner = owner->caller;
  if (owner == nullptr) return nullptr;
  for (Region& local : owner->locals) {
    if (address < local.address + local.size + gap_between_locals / 2) return &local;
  }
  return nullptr;
}

}  // namespace emulator
