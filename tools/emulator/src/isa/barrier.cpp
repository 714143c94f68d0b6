// The barriers of a block: bar and barrier, with sync, arrive and red.
#include "engine/function_builder.hpp"
#include "engine/grid.hpp"
#include "isa/isa.hpp"

namespace emulator::isa {
namespace {

// The inputs are the barrier's number, the threads to wait for (0 for all), and a predicate.
constexpr std::size_t count_input = 1;
constexpr std::size_t vote_input = 2;

enum class Reduction : std::uint8_t { count, all, any };

void give_result(Warp& warp, const Path& path, const Block::Barrier& barrier) {
  Frame& current = *warp.frame;
  warp.enter(*path.frame);
  const Operand& target = path.next->out[0];
  const auto reduction = static_cast<Reduction>(path.next->immediate);
  if (reduction == Reduction::count) {
    for (const unsigned lane : EachLane{path.lanes}) warp.set_value(target, lane, barrier.votes);
  } else {
    const bool holds =
        reduction == Reduction::all ? barrier.votes == barrier.arrived : barrier.votes != 0;
    warp.set_predicate(target, holds ? all_lanes : 0, path.lanes);
  }
  warp.enter(current);
}

bool is_complete(const Block& block, const Block::Barrier& barrier) {
  if (barrier.arrived == 0) return false;
  if (barrier.expected == 0) return barrier.arrived == block.live_threads;
  // With a count, a warp counts as 32 threads however many of them are left.
  unsigned arrived = 0;
  for (const Warp& warp : block.warps) {
    const Mask lanes = barrier.lanes[warp.index];
    if (lanes != 0 && (warp.live & ~lanes) == 0) arrived += warp_size;
  }
  return arrived >= barrier.expected;
}

void note_early_end(Block& block) {
  if (!block.early_end || block.early_end->threads != 0) return;
  for (const Warp& warp : block.warps) {
    for (const Path& path : warp.waiting) {
      if (!path.next->is_aligned || !path.next->line || path.next->is_from_library) continue;
      block.early_end->threads = block.grid.launch.block.count() - block.live_threads;
      block.early_end->barrier = path.next;
    }
  }
}

void release(Block& block, unsigned number) {
  note_early_end(block);
  block.observers.on_barrier(block, number);
  Block::Barrier& barrier = block.barriers[number];
  for (Warp& warp : block.warps) {
    for (std::size_t i = warp.waiting.size(); i-- > 0;) {
      const Path& path = warp.waiting[i];
      if (path.barrier() != number) continue;
      if (!path.next->out.empty()) give_result(warp, path, barrier);
      warp.resume(i, path.lanes);
    }
  }
  barrier = {};
}

void arrive(Warp& warp, const Instruction& instruction, Mask lanes) {
  Block& block = warp.block;
  if (lanes == 0) {  // threads have ended
    for (unsigned number = 0; number < block.barriers.size(); ++number) {
      if (is_complete(block, block.barriers[number])) release(block, number);
    }
    return;
  }
  const unsigned number = warp.value(instruction.in[0], first_lane(lanes)) % barriers_per_block;
  Block::Barrier& barrier = block.barriers[number];
  barrier.expected = warp.value(instruction.in[count_input], first_lane(lanes));
  barrier.arrived += std::popcount(lanes);
  barrier.lanes[warp.index] |= lanes;
  if (!instruction.out.empty()) {
    barrier.votes += std::popcount(lanes & warp.predicate(instruction.in[vote_input]));
  }
  if (instruction.flow != Flow::wait) warp.block.observers.on_barrier_arrive(warp, number, lanes);
  if (is_complete(block, barrier)) release(block, number);
}

}  // namespace

Execute decode_barrier(Decoder& decoder) {
  if (decoder.name() != "bar" && decoder.name() != "barrier") return nullptr;
  if (decoder.has("warp")) return nullptr;
  Instruction& instruction = decoder.instruction;
  decoder.take("cta");
  instruction.is_aligned = decoder.take("aligned") || decoder.opcode() == Opcode::bar;
  instruction.opcode = Opcode::barrier;
  instruction.dependence = Dependence::others;
  if (!decoder.take("arrive")) instruction.flow = Flow::wait;
  decoder.take("sync");

  const bool reduces = decoder.take("red");
  std::size_t next = 0;
  if (reduces) {
    instruction.immediate = decoder.take_one_of({"popc", "and", "or"}).value_or(0);
    decoder.output(next++, decoder.take_type());
  }
  decoder.input(next++, Type::u32);
  const bool has_count = decoder.operand_count() > next + (reduces ? 1 : 0);
  decoder.input(has_count ? decoder.operand(next++) : ptx::Operand{}, Type::u32);
  if (reduces) decoder.input(next, Type::pred);
  return arrive;
}

}  // namespace emulator::isa
