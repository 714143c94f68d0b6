// mbarrier: barriers in shared memory, at which threads arrive and then wait by polling.
#include "isa/barrier_object.hpp"

#include "engine/describe.hpp"
#include "isa/isa.hpp"
#include "isa/memory_modifiers.hpp"
#include "isa/settings.hpp"
#include "support/text.hpp"

namespace emulator::isa {
namespace {

using Step = BarrierStep::Kind;

// Some lanes' use of one object.
class BarrierUse {
 public:
  BarrierUse(const Access& access, Mask lanes)
      : access_(access),
        lanes_(lanes),
        index_(access.index(first_lane(lanes))),
        object_(*reinterpret_cast<BarrierObject*>(access.region->data + index_)) {
    if (access.region->space != Space::shared) {
      fail(first_lane(lanes), "is not in shared memory", "declare the barrier __shared__");
    }
    if (object_.mark != BarrierObject::live_mark) {
      fail(first_lane(lanes), "has not been initialized, or has been destroyed",
           "let one thread initialize it, and call __syncthreads() before any other uses it");
    }
  }

  [[nodiscard]] Mask lanes() const { return lanes_; }
  [[nodiscard]] const BarrierObject& object() const { return object_; }

  void destroy() { object_ = {}; }

  // Lanes that have arrived are announced together, before the phase ends or else by finish().
  void arrive(unsigned lane, std::uint64_t count, bool drops) {
    if (count > object_.pending) {
      fail(lane,
           fmt::format("gets more arrivals than the {} that it expects in each phase{}",
                       std::uint64_t{object_.expected},
                       object_.bytes != 0 ? ", while this phase still waits for a bulk copy" : ""),
           object_.bytes != 0
               ? "announce exactly as many bytes as the copies move, and give the barrier the "
                 "number of arrivals in each phase"
               : "give the barrier the number of arrivals in each phase");
    }
    object_.pending -= count;
    if (drops) object_.expected -= count;
    arrived_ |= lane_bit(lane);
  }

  void announce(unsigned lane, std::int64_t bytes) {
    if (std::abs(object_.bytes + bytes) > BarrierObject::max_count) {
      fail(lane, "cannot count more than 1048575 bytes at once",
           "announce only the bytes of this phase's copies");
    }
    object_.bytes += bytes;
  }

  void end_phase_if_complete() {
    if (object_.pending != 0 || object_.bytes != 0) return;
    finish();
    object_.pending = object_.expected;
    object_.parity ^= 1;
    tell(Step::end_phase, lanes_);
  }

  void finish() { tell(Step::arrive, std::exchange(arrived_, 0)); }

  void tell(Step kind, Mask lanes) const {
    if (lanes == 0) return;
    const auto address = static_cast<std::uint32_t>(access_.region->address + index_);
    access_.warp.block.observers.on_barrier_step(
        BarrierStep{access_.warp, access_.instruction, lanes, kind, address});
  }

  [[noreturn]] void fail(unsigned lane, const std::string& fault, const char* fix) const {
    fail_grid(access_.warp, access_.instruction, Fault::illegal_address,
              {.problem = Problem::bad_barrier,
               .message = fmt::format("bad barrier: the one that {} uses, at byte {} of {}, {}",
                                      describe_thread(access_.warp, lane), index_,
                                      describe_region(*access_.region), fault),
               .fix = fix});
  }

 private:
  const Access& access_;
  Mask lanes_;
  std::uint64_t index_;
  BarrierObject& object_;
  Mask arrived_ = 0;
};

// Calls act(use) for each object that the lanes name. That comes after the observers have heard of
// the access, which must not seem to be ordered by what it goes on to acquire.
template <class Act>
void for_each_object(Warp& warp, const Instruction& instruction, Mask lanes, Act act) {
  const AccessKind kind = instruction.memory.kind;
  const Addresses addresses(warp, instruction);
  while (lanes != 0) {
    Access access(warp, instruction, kind, sizeof(BarrierObject));
    locate(access, addresses, lanes);
    lanes &= ~access.lanes;
    access_memory(access, addresses, access.lanes, [](Access& at) { at.changed = at.lanes; });
    for (Mask rest = access.lanes; rest != 0;) {
      const std::uint64_t index = access.index(first_lane(rest));
      BarrierUse use(
          access, rest & lanes_where([&](unsigned lane) { return access.index(lane) == index; }));
      act(use);
      use.finish();
      rest &= ~use.lanes();
    }
  }
  if (kind != AccessKind::load) ++warp.block.changes;
}

void initialize_barrier(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto* counts = warp.read<std::uint32_t>(instruction.in[1]);
  Lanes<BarrierObject> objects;
  for (const unsigned lane : EachLane{lanes})
    objects[lane] = {
        .expected = counts[lane], .pending = counts[lane], .mark = BarrierObject::live_mark};
  Access access(warp, instruction, AccessKind::store, sizeof(BarrierObject));
  access_memory(access, {warp, instruction}, lanes, [&](Access& at) {
    store_bytes(at, objects.data());
    for (const unsigned lane : EachLane{at.lanes}) {
      const BarrierUse use(at, lane_bit(lane));
      if (counts[lane] == 0 || counts[lane] > BarrierObject::max_count) {
        use.fail(lane, fmt::format("cannot wait for {} arrivals", counts[lane]),
                 "give the number of arrivals in each phase, from 1 to 1048575");
      }
      use.tell(Step::start, lane_bit(lane));
    }
  });
}

void destroy_barrier(Warp& warp, const Instruction& instruction, Mask lanes) {
  for_each_object(warp, instruction, lanes, [](BarrierUse& use) { use.destroy(); });
}

// The `flags` of an update. The inputs after the address are its arrivals and its bytes.
enum UpdateFlag : std::uint32_t { plain = 0, drops = 1, bytes_are_copied = 2, tracks_copies = 4 };

// An arrival's result is the object as it was.
void update_barrier(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto has = [&](UpdateFlag flag) { return (instruction.flags & flag) != 0; };
  Lanes<std::uint64_t> tokens;
  for_each_object(warp, instruction, lanes, [&](BarrierUse& use) {
    for (const unsigned lane : EachLane{use.lanes()}) {
      tokens[lane] = std::bit_cast<std::uint64_t>(use.object());
      const std::uint64_t arrivals = warp.value(instruction.in[1], lane);
      const auto bytes = static_cast<std::int64_t>(warp.value(instruction.in[2], lane));
      if (has(tracks_copies)) use.tell(Step::track_copies, lane_bit(lane));
      if (bytes != 0) use.announce(lane, has(bytes_are_copied) ? -bytes : bytes);
      if (arrivals != 0 || has(tracks_copies)) use.arrive(lane, arrivals, has(drops));
      use.end_phase_if_complete();
    }
  });
  if (!instruction.out.empty()) warp.write(instruction.out[0], tokens.data(), lanes);
}

void note_failed_wait(Warp& warp, const Instruction& instruction, const BarrierUse& use) {
  auto& awaited = warp.attachments.get<AwaitedBarrier>();
  awaited = {awaited.block == warp.block.rank ? awaited.tries + 1 : 1, warp.block.rank,
             first_lane(use.lanes()), user_line(warp, instruction), use.object()};
  warp.note_poll(warp.value(instruction.in[0], awaited.lane), use.object().parity);
}

// test_wait and try_wait. A phase is known by its parity, or by the result of an arrival in it.
template <bool by_parity>
void test_barrier(Warp& warp, const Instruction& instruction, Mask lanes) {
  Mask passed = 0;
  for_each_object(warp, instruction, lanes, [&](BarrierUse& use) {
    const Mask passing = use.lanes() & lanes_where([&](unsigned lane) {
                           const std::uint64_t phase = warp.value(instruction.in[1], lane);
                           const auto token = std::bit_cast<BarrierObject>(phase);
                           return (by_parity ? phase % 2 : token.parity) != use.object().parity;
                         });
    use.tell(Step::pass, passing);
    passed |= passing;
    if (passing != use.lanes()) note_failed_wait(warp, instruction, use);
  });
  if (passed == lanes) warp.attachments.get<AwaitedBarrier>().tries = 0;
  warp.set_predicate(instruction.out[0], passed, lanes);
}

void read_pending_count(Warp& warp, const Instruction& instruction, Mask lanes) {
  for (const unsigned lane : EachLane{lanes}) {
    const auto token = std::bit_cast<BarrierObject>(warp.value(instruction.in[0], lane));
    warp.set_value(instruction.out[0], lane, token.pending);
  }
}

// Observers learn what it orders from its steps, and not from its memory order.
void bind_object(Decoder& decoder, AccessKind kind, std::size_t address) {
  set_access(decoder, MemoryEffect::Route::barrier, kind);
  take_memory_modifiers(decoder, Order::relaxed);
  MemoryEffect& memory = decoder.instruction.memory;
  memory.order = kind == AccessKind::store ? Order::weak : Order::relaxed;
  memory.scope = Scope::block;
  decoder.address(address);
}

Execute as_update(Decoder& decoder, const ptx::Operand& arrivals, const ptx::Operand& bytes,
                  std::uint32_t flags) {
  decoder.input(arrivals, Type::u32);
  decoder.input(bytes, Type::u32);
  decoder.instruction.flags = flags;
  return update_barrier;
}

Execute decode_arrival(Decoder& decoder, std::uint32_t flags) {
  const ptx::Operand one{.value = 1};
  decoder.take("noComplete");
  decoder.output(0, Type::b64);
  bind_object(decoder, AccessKind::atomic, 1);
  if (decoder.take("expect_tx")) return as_update(decoder, one, decoder.operand(2), flags);
  return as_update(decoder, decoder.operand_count() > 2 ? decoder.operand(2) : one, {}, flags);
}

}  // namespace

void signal_bulk_copy(Warp& warp, const Instruction& instruction, unsigned lane,
                      const Addresses& object, std::uint32_t bytes) {
  Access access(warp, instruction, AccessKind::atomic, sizeof(BarrierObject));
  locate(access, object, lane_bit(lane));
  BarrierUse use(access, lane_bit(lane));
  use.tell(Step::track_bulk_copy, lane_bit(lane));
  use.announce(lane, -std::int64_t{bytes});
  use.end_phase_if_complete();
  ++warp.block.changes;
}

// Without .noinc it adds an arrival to those that are pending, which it then makes.
Execute decode_copy_arrival(Decoder& decoder) {
  require_one_of(decoder, {"arrive"});
  require_one_of(decoder, {"b64"});
  bind_object(decoder, AccessKind::atomic, 0);
  return as_update(decoder, {.value = decoder.take("noinc")}, {}, tracks_copies);
}

Execute decode_barrier_object(Decoder& decoder) {
  if (decoder.opcode() != Opcode::mbarrier) return nullptr;
  require_one_of(decoder, {"b64"});
  if (const auto arrival = decoder.take_one_of({"arrive", "arrive_drop"}))
    return decode_arrival(decoder, *arrival == 1 ? drops : plain);
  if (const auto count = decoder.take_one_of({"expect_tx", "complete_tx"})) {
    bind_object(decoder, AccessKind::atomic, 0);
    return as_update(decoder, {}, decoder.operand(1), *count == 1 ? bytes_are_copied : plain);
  }
  if (decoder.take_one_of({"test_wait", "try_wait"})) {
    const bool by_parity = decoder.take("parity");
    decoder.output(0, Type::pred);
    bind_object(decoder, AccessKind::load, 1);
    decoder.input(2, by_parity ? Type::u32 : Type::b64);
    return by_parity ? test_barrier<true> : test_barrier<false>;
  }
  if (decoder.take("init")) {
    bind_object(decoder, AccessKind::store, 0);
    decoder.input(1, Type::u32);
    return initialize_barrier;
  }
  if (decoder.take("inval")) {
    bind_object(decoder, AccessKind::atomic, 0);
    return destroy_barrier;
  }
  require_one_of(decoder, {"pending_count"});
  decoder.output(0, Type::u32);
  decoder.input(1, Type::b64);
  return read_pending_count;
}

}  // namespace emulator::isa
