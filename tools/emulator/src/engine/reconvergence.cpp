// When a warp's lanes have taken different branches, the engine runs those with the lowest program
// counter first. They then meet again where the branches join, as they do on a GPU, provided that
// every basic block comes before all those that it leads to. nvcc's order is not always so: it may
// put a rare branch at the end of the function. So the blocks are sorted here.
//
// A loop is given a last block, its latch, through which every jump back to its header goes, and
// all its exits come after that. So lanes start each iteration together, and those that leave the
// loop wait for the rest.
#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "engine/code.hpp"

namespace emulator {
namespace {

using BlockId = std::size_t;
constexpr BlockId no_block = SIZE_MAX;

struct BasicBlock {
  std::size_t first = 0;  // its instructions; a latch has none
  std::size_t end = 0;
  std::vector<BlockId> targets;  // of its last instruction
  BlockId fall_through = no_block;
  std::vector<BlockId> loop_exits;  // of a latch: these must come after it

  template <class Visit>
  void for_each_successor(Visit visit) {
    for (BlockId& target : targets) visit(target);
    if (fall_through != no_block) visit(fall_through);
  }
};

bool ends_block(const Instruction& instruction) {
  return instruction.flow != Flow::next && instruction.flow != Flow::call &&
         instruction.flow != Flow::wait;
}

// The places in which an instruction keeps the indices of its targets.
template <class AnyCode, class AnyInstruction>
auto targets_of(AnyCode& code, AnyInstruction& instruction) {
  using Targets = decltype(std::span(&instruction.immediate, 1));
  if (instruction.flow == Flow::indexed_branch) {
    return Targets(code.branch_tables[instruction.immediate]);
  }
  return Targets(&instruction.immediate, instruction.flow == Flow::branch ? 1 : 0);
}

class ControlFlowGraph {
 public:
  explicit ControlFlowGraph(Code& code) : code_(code) {
    const std::vector<bool> starts = block_starts(code);
    std::vector<BlockId> block_of(starts.size());
    for (std::size_t i = 0; i < starts.size(); ++i) {
      if (starts[i]) blocks_.push_back({.first = i});
      blocks_.back().end = i + 1;
      block_of[i] = blocks_.size() - 1;
    }
    for (BasicBlock& block : blocks_) {
      const Instruction& last = code.instructions[block.end - 1];
      for (const std::uint64_t target : targets_of(std::as_const(code), last)) {
        block.targets.push_back(block_of[target]);
      }
      if (last.guarded || !ends_block(last)) block.fall_through = block_of[block.end];
    }
  }

  void add_latches() {
    const std::vector<BlockId> order = reverse_postorder();
    std::vector<std::size_t> rank(blocks_.size());
    for (std::size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;

    std::map<BlockId, BlockId> latch_of;
    for (const BlockId id : order) {
      blocks_[id].for_each_successor([&](BlockId& next) {
        if (rank[next] > rank[id]) return;
        next = latch_of.try_emplace(next, blocks_.size() + latch_of.size()).first->second;
      });
    }
    blocks_.resize(blocks_.size() + latch_of.size());
    rank.resize(blocks_.size());
    for (const auto& [header, latch] : latch_of) {
      blocks_[latch].fall_through = header;
      rank[latch] = rank[header];
    }

    predecessors_.resize(blocks_.size());
    for (const BlockId id : reverse_postorder()) {
      blocks_[id].for_each_successor([&](BlockId next) { predecessors_[next].push_back(id); });
    }
    for (const auto& [header, latch] : latch_of) find_exits(header, latch, rank);
  }

  void rewrite_code() {
    std::vector<BlockId> order = reverse_postorder();
    drop_needless_latches(order);
    std::vector<Instruction> sorted;
    std::vector<std::size_t> start(blocks_.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
      const BasicBlock& block = blocks_[order[i]];
      start[order[i]] = sorted.size();
      for (std::size_t at = block.first; at < block.end; ++at) {
        sorted.push_back(std::move(code_.instructions[at]));
      }
      std::ranges::copy(block.targets, targets_of(code_, sorted.back()).begin());
      const BlockId next = i + 1 < order.size() ? order[i + 1] : no_block;
      if (block.fall_through == no_block || block.fall_through == next) continue;
      sorted.push_back({.flow = Flow::branch,
                        .immediate = block.fall_through,
                        .synthetic = true,
                        .opcode = Opcode::bra,
                        .line = sorted.back().line});
    }
    for (Instruction& instruction : sorted) {
      for (std::uint64_t& target : targets_of(code_, instruction)) target = start[target];
    }
    code_.instructions = std::move(sorted);
  }

 private:
  // The loop is the blocks that lead to the latch without passing through the header.
  void find_exits(BlockId header, BlockId latch, const std::vector<std::size_t>& rank) {
    std::set<BlockId> loop{header, latch};
    for (std::vector<BlockId> pending{latch}; !pending.empty();) {
      const BlockId id = pending.back();
      pending.pop_back();
      for (const BlockId before : predecessors_[id]) {
        if (rank[before] > rank[header] && loop.insert(before).second) pending.push_back(before);
      }
    }
    for (const BlockId id : loop) {
      blocks_[id].for_each_successor([&](BlockId next) {
        if (!loop.contains(next)) blocks_[latch].loop_exits.push_back(next);
      });
    }
  }

  // Most loops already end with their only jump back.
  void drop_needless_latches(std::vector<BlockId>& order) {
    for (std::size_t i = order.size() - 1; i > 0; --i) {
      const BasicBlock& latch = blocks_[order[i]];
      BasicBlock& before = blocks_[order[i - 1]];
      if (latch.first != latch.end || predecessors_[order[i]].size() != 1) continue;
      if (before.targets != std::vector{order[i]}) continue;
      before.targets = {latch.fall_through};
      order.erase(order.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }

  // A block's fall-through is visited last, which keeps it next in the order where it can be.
  void visit(BlockId id, std::vector<bool>& seen, std::vector<BlockId>& postorder) {
    if (seen[id]) return;
    seen[id] = true;
    for (const BlockId next : blocks_[id].loop_exits) visit(next, seen, postorder);
    blocks_[id].for_each_successor([&](BlockId next) { visit(next, seen, postorder); });
    postorder.push_back(id);
  }

  std::vector<BlockId> reverse_postorder() {
    std::vector<bool> seen(blocks_.size());
    std::vector<BlockId> order;
    visit(0, seen, order);
    std::ranges::reverse(order);
    return order;
  }

  Code& code_;
  std::vector<BasicBlock> blocks_;
  std::vector<std::vector<BlockId>> predecessors_;
};

}  // namespace

std::vector<bool> block_starts(const Code& code,
                               bool (*is_left_out)(const Code&, const Instruction&)) {
  std::vector<bool> starts(code.instructions.size() + 1);
  starts[0] = true;
  for (std::size_t i = 0; i < code.instructions.size(); ++i) {
    if (is_left_out != nullptr && is_left_out(code, code.instructions[i])) continue;
    if (ends_block(code.instructions[i])) starts[i + 1] = true;
    for (const std::uint64_t target : targets_of(code, code.instructions[i])) starts[target] = true;
  }
  starts.pop_back();
  return starts;
}

std::vector<std::uint64_t> successors_of(const Code& code, std::size_t index) {
  const Instruction& instruction = code.instructions[index];
  const auto targets = targets_of(code, instruction);
  std::vector<std::uint64_t> next(targets.begin(), targets.end());
  const bool goes_on = instruction.guarded || !ends_block(instruction);
  if (goes_on && index + 1 < code.instructions.size()) next.push_back(index + 1);
  return next;
}

void order_for_reconvergence(Code& code) {
  ControlFlowGraph graph(code);
  graph.add_latches();
  graph.rewrite_code();
}

}  // namespace emulator
