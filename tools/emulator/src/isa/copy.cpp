// Asynchronous copies: cp.async, cp.async.bulk and cp.reduce.async.bulk. See
// engine/asynchronous.hpp.
#include "engine/describe.hpp"
#include "isa/atomic.hpp"
#include "isa/barrier_object.hpp"
#include "isa/isa.hpp"
#include "isa/memory_modifiers.hpp"
#include "isa/settings.hpp"
#include "support/text.hpp"

namespace emulator::isa {
namespace {

using Completion = MemoryEffect::Completion;

// The inputs are the target, the source, the bytes to read, and for some the barrier object.
enum CopyInput : std::uint8_t { target_input, source_input, size_input, barrier_input };

struct Copy {
  std::array<std::uint64_t, 4> offsets;  // of the inputs that are addresses
  std::array<Space, 4> spaces;
  unsigned bytes;  // that each lane writes, or for a bulk copy moves at a time
};

Addresses addresses_in(const Warp& warp, const Instruction& instruction, CopyInput input) {
  const Copy& copy = settings_of<Copy>(instruction);
  Addresses addresses(warp, instruction);
  addresses.base = warp.read<std::byte>(instruction.in[input]);
  addresses.width = instruction.in[input].width;
  addresses.offset = copy.offsets[input];
  addresses.space = copy.spaces[input];
  return addresses;
}

std::uint64_t address_in(const Warp& warp, const Instruction& instruction, CopyInput input,
                         unsigned lane) {
  const std::uint64_t address =
      warp.value(instruction.in[input], lane) + settings_of<Copy>(instruction).offsets[input];
  return instruction.in[input].width == 4 ? static_cast<std::uint32_t>(address) : address;
}

[[noreturn]] void fail_copy(Warp& warp, const Instruction& instruction, unsigned lane,
                            const std::string& fault, const char* fix) {
  fail_grid(
      warp, instruction, Fault::misaligned_address,
      {.problem = Problem::bad_address,
       .message = fmt::format("bad asynchronous copy: {} {}", describe_thread(warp, lane), fault),
       .fix = fix});
}

// The lanes that read fewer bytes than they write, and fill the rest with zeros.
Mask short_lanes(const Warp& warp, const Instruction& instruction, unsigned bytes) {
  const Operand& size = instruction.in[size_input];
  if (size.width == 0) return warp.predicate(size);  // which says to ignore the source
  const auto* sizes = warp.read<std::uint32_t>(size);
  return lanes_where([&](unsigned lane) { return sizes[lane] != bytes; });
}

void read_short_source(Warp& warp, const Instruction& instruction, unsigned lane,
                       std::span<std::byte> values) {
  const Operand& size = instruction.in[size_input];
  const std::uint64_t bytes = size.width == 0 ? 0 : warp.value(size, lane);
  const std::uint64_t address = address_in(warp, instruction, source_input, lane);
  if (bytes > values.size()) {
    fail_copy(warp, instruction, lane,
              fmt::format("asks to read {} bytes for a copy of {}", static_cast<int>(bytes),
                          values.size()),
              "keep the size of the source from 0 to the size of the copy");
  }
  if (bytes != 0 && address % values.size() != 0) {
    fail_copy(warp, instruction, lane,
              fmt::format("has a misaligned source for a copy of {} bytes", values.size()),
              "both addresses must be multiples of the size of the copy");
  }
  std::ranges::fill(values, std::byte{});
  read_memory(warp, instruction, lane, Space::global, address, values.data(), bytes);
}

void copy_pieces(Warp& warp, const Instruction& instruction, Mask lanes) {
  const unsigned bytes = settings_of<Copy>(instruction).bytes;
  alignas(64) std::array<std::byte, 16 * warp_size> values;
  const Mask whole = lanes & ~short_lanes(warp, instruction, bytes);
  for (const unsigned lane : EachLane{lanes & ~whole})
    read_short_source(warp, instruction, lane, std::span(values).subspan(lane * bytes, bytes));

  Access load(warp, instruction, AccessKind::load, bytes);
  load_lanes(load, addresses_in(warp, instruction, source_input), whole, values.data());
  Access store(warp, instruction, AccessKind::store, bytes);
  if (whole != 0) store.copied_from = &load;
  store_lanes(store, addresses_in(warp, instruction, target_input), lanes, values.data());
}

// One thread's bulk copy, in pieces that are spread over the lanes of some accesses.
void copy_in_bulk(Warp& warp, const Instruction& instruction, unsigned lane, std::uint32_t size) {
  const Copy& copy = settings_of<Copy>(instruction);
  const bool reduces = instruction.reduce != nullptr;
  std::array<Lanes<std::uint64_t>, 2> addresses;  // by CopyInput
  for (std::uint32_t done = 0; done < size; done += warp_size * copy.bytes) {
    const unsigned pieces = std::min(warp_size, (size - done) / copy.bytes);
    const Mask lanes = all_lanes >> (warp_size - pieces);
    for (const CopyInput input : {target_input, source_input}) {
      const std::uint64_t first = address_in(warp, instruction, input, lane) + done;
      for (unsigned i = 0; i < warp_size; ++i) addresses[input][i] = first + i * copy.bytes;
    }
    alignas(64) std::array<std::byte, 16 * warp_size> values;
    Access load(warp, instruction, AccessKind::load, copy.bytes);
    Access store(warp, instruction, reduces ? AccessKind::atomic : AccessKind::store, copy.bytes);
    load.only_thread = store.only_thread = lane;
    store.copied_from = &load;
    load_lanes(load, {addresses[source_input], copy.spaces[source_input]}, lanes, values.data());
    access_memory(store, {addresses[target_input], copy.spaces[target_input]}, lanes,
                  [&](Access& at) {
                    reduces ? update_bytes(at, values.data()) : store_bytes(at, values.data());
                  });
  }
}

void copy_bulks(Warp& warp, const Instruction& instruction, Mask lanes) {
  constexpr unsigned alignment = 16;
  for (const unsigned lane : EachLane{lanes}) {
    const auto size = static_cast<std::uint32_t>(warp.value(instruction.in[size_input], lane));
    const auto is_misaligned = [&](CopyInput input) {
      return address_in(warp, instruction, input, lane) % alignment != 0;
    };
    if (size % alignment != 0 || is_misaligned(source_input) || is_misaligned(target_input)) {
      fail_copy(warp, instruction, lane,
                size % alignment != 0         ? fmt::format("copies {} bytes in bulk", size)
                : is_misaligned(source_input) ? "copies in bulk from a misaligned address"
                                              : "copies in bulk to a misaligned address",
                "the size of a bulk copy, and both its addresses, must be multiples of 16 bytes");
    }
    copy_in_bulk(warp, instruction, lane, size);
    if (instruction.memory.completion == Completion::barrier)
      signal_bulk_copy(warp, instruction, lane, addresses_in(warp, instruction, barrier_input),
                       size);
  }
}

// `immediate` holds the number of groups that a wait leaves in flight.
template <CopyStep::Kind... kinds>
void take_steps(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto groups_left = static_cast<unsigned>(instruction.immediate);
  (warp.block.observers.on_copy_step(CopyStep{warp, instruction, lanes, kinds, groups_left}), ...);
}

Execute decode_group_step(Decoder& decoder) {
  using enum CopyStep::Kind;
  MemoryEffect& memory = decoder.instruction.memory;
  memory.commits_copies = decoder.take("commit_group");
  if (memory.commits_copies) return take_steps<commit>;
  memory.waits_for_copies = decoder.has("wait_all") || decoder.has("wait_group");
  if (decoder.take("wait_all")) return take_steps<commit, wait>;
  if (!decoder.take("wait_group")) return nullptr;
  decoder.instruction.immediate = decoder.operand(0).value;
  return decoder.take("read") ? take_steps<wait_for_reads> : take_steps<wait>;
}

void bind_address(Decoder& decoder, Copy& copy, CopyInput input, Space space) {
  decoder.address(input);
  copy.offsets[input] = decoder.instruction.immediate;
  copy.spaces[input] = space;
}

// A cache policy comes last, and is not read.
void bind_piece_sizes(Decoder& decoder, Copy& copy, bool has_policy) {
  copy.bytes = decoder.operand(2).value;
  if (copy.bytes != 4 && copy.bytes != 8 && copy.bytes != 16) throw UnsupportedForm{};
  const ptx::Operand& size = decoder.operand(decoder.operand_count() - (has_policy ? 2 : 1));
  const std::optional<Operand> named = decoder.function().find_register(size.name);
  decoder.input(size, named && named->width == 0 ? Type::pred : Type::u32);
}

void bind_bulk_sizes(Decoder& decoder, Copy& copy) {
  MemoryEffect& memory = decoder.instruction.memory;
  copy.bytes = 16;
  if (decoder.take("reduce")) {
    copy.bytes = ptx::size_of(take_update(decoder));
    memory.kind = AccessKind::atomic;
    memory.order = Order::relaxed;
  }
  decoder.input(2, Type::u32);
  if (require_one_of(decoder, {"bulk_group", "mbarrier::complete_tx::bytes"}) == 0) return;
  memory.completion = Completion::barrier;
  bind_address(decoder, copy, barrier_input, Space::shared);
}

}  // namespace

Execute decode_proxy_fence(Decoder& decoder) {
  const bool is_for_copies = decoder.has("async") || decoder.has("async::generic");
  while (decoder.take_one_of({"proxy", "alias", "async", "async::generic", "mbarrier_init",
                              "acquire", "release", "cluster", "sync_restrict::shared::cta",
                              "sync_restrict::shared::cluster"})) {
  }
  decoder.instruction.opcode =
      Opcode::other;  // since it orders no thread's accesses with another's
  const bool covers_shared = take_space(decoder) != Space::global;
  return is_for_copies && covers_shared ? take_steps<CopyStep::Kind::proxy_fence> : do_nothing;
}

Execute decode_copy(Decoder& decoder) {
  if (decoder.opcode() != Opcode::cp || !decoder.take("async")) return nullptr;
  if (decoder.take("mbarrier")) return decode_copy_arrival(decoder);
  MemoryEffect& memory = decoder.instruction.memory;
  const bool is_bulk = decoder.take("bulk");
  memory.completion = is_bulk ? Completion::bulk_group : Completion::group;
  if (const Execute step = decode_group_step(decoder)) return step;

  const bool has_policy = decoder.has("L2::cache_hint");
  take_cache_hints(decoder);
  const Space to = take_space(decoder);
  if (decoder.take("prefetch") && decoder.take("L2")) return do_nothing;
  const bool is_to_global = to == Space::global;
  set_access(decoder, MemoryEffect::Route::copy,
             is_to_global ? AccessKind::store : AccessKind::load);
  Copy copy{};
  bind_address(decoder, copy, target_input, to);
  bind_address(decoder, copy, source_input, take_space(decoder));
  is_bulk ? bind_bulk_sizes(decoder, copy) : bind_piece_sizes(decoder, copy, has_policy);
  memory.address_input = is_to_global ? target_input : source_input;
  memory.space = copy.spaces[memory.address_input];
  set_settings(decoder, copy);
  return is_bulk ? copy_bulks : copy_pieces;
}

}  // namespace emulator::isa
