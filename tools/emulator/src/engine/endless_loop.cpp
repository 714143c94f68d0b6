#include "engine/endless_loop.hpp"

#include <cstring>
#include <unordered_map>

#include "engine/access.hpp"
#include "engine/machine.hpp"

namespace emulator {
namespace {

constexpr Turn one_pass{.work = 0, .slice = 32};
constexpr std::size_t max_bytes_watched = 1 << 16;

using Byte = std::pair<const Region*, std::uint64_t>;
using AnyRegister = std::pair<const Code*, std::uint32_t>;  // a register, in whichever warp

// What a block runs and touches.
class Watcher : public Observer {
 public:
  struct Touched {
    std::set<Byte> read, written;
  };

  explicit Watcher(Block& block) : block_(block) {
    block.grid.machine.observers.add(*this);
    for (Warp& warp : block.warps) ++warp.watchers;
  }
  Watcher(const Watcher&) = delete;
  ~Watcher() override {
    block_.grid.machine.observers.remove(*this);
    for (Warp& warp : block_.warps) --warp.watchers;
  }

  void on_instruction(Warp&, const Instruction& instruction, Mask, Mask) override {
    ran[instruction.id];
  }

  void on_access(const Access& access) override {
    Touched& touched = ran[access.instruction.id];
    access.for_each_run([&](Range run) {
      for (std::uint64_t index = run.first; index < run.end() && !is_overwhelmed(); ++index) {
        const Byte byte{access.region, index};
        bytes.insert(byte);
        if (access.kind != AccessKind::store) touched.read.insert(byte);
        if (access.kind != AccessKind::load) touched.written.insert(byte);
      }
    });
  }

  // The frames of a recursive function come and go, and their memory with them.
  void on_call(Warp&, Frame& callee, Mask) override {
    for (const Frame* caller = callee.caller; caller != nullptr; caller = caller->caller) {
      recurses_ |= &caller->code == &callee.code;
    }
  }
  void on_release(Allocation&) override { frees_ = true; }

  [[nodiscard]] bool is_overwhelmed() const {
    return bytes.size() > max_bytes_watched || recurses_ || frees_;
  }

  std::map<std::uint32_t, Touched> ran;  // by the instruction's id
  std::set<Byte> bytes;

 private:
  Block& block_;
  bool recurses_ = false;
  bool frees_ = false;
};

// Calls visit(path) for all of a block's lanes that have not ended.
template <class Visit>
void for_each_path(const Block& block, Visit visit) {
  for (const Warp& warp : block.warps) {
    for (const auto* paths : {&warp.ready, &warp.waiting}) std::ranges::for_each(*paths, visit);
  }
}

class Snapshot {
 public:
  Snapshot(const Block& block, const std::set<Byte>& bytes) : places_(places_of(block)) {
    for_each_path(block, [&](const Path& path) {
      for (const Frame* frame = path.frame; frame != nullptr; frame = frame->caller) {
        registers_.try_emplace(frame, frame->registers,
                               frame->registers + frame->code.register_bytes);
      }
    });
    for (const Byte& byte : bytes) memory_[byte] = byte.first->data[byte.second];
  }

  [[nodiscard]] bool is_back_in_place(const Block& block) const {
    return places_ == places_of(block);
  }

  [[nodiscard]] std::set<AnyRegister> changed_registers(const Block& block) const {
    std::set<AnyRegister> changed;
    for_each_path(block, [&](const Path& path) {
      const Instruction* next = path.next;
      for (const Frame* frame = path.frame; frame != nullptr;
           next = frame->call, frame = frame->caller) {
        add_changed_registers(*frame, frame->code.index_of(*next), changed);
      }
    });
    return changed;
  }

  // A byte that was first touched since counts as changed, if it was written.
  [[nodiscard]] bool has_changed(const Byte& byte) const {
    const auto found = memory_.find(byte);
    return found == memory_.end() || found->second != byte.first->data[byte.second];
  }

 private:
  using Places = std::set<std::tuple<const Frame*, const Instruction*, Mask>>;

  static Places places_of(const Block& block) {
    Places places;
    for_each_path(block,
                  [&](const Path& path) { places.emplace(path.frame, path.next, path.lanes); });
    return places;
  }

  void add_changed_registers(const Frame& frame, std::uint32_t next,
                             std::set<AnyRegister>& changed) const {
    const std::byte* earlier = registers_.at(&frame).data();
    for (const Register& each : frame.code.registers) {
      if (each.readers.empty()) continue;
      if (each.is_temporary && (next <= each.writers.front() || next > each.readers.back()))
        continue;
      const Operand& operand = each.operand;
      const std::size_t size = operand.width == 0 ? sizeof(Mask) : operand.width * warp_size;
      if (std::memcmp(earlier + operand.offset, frame.registers + operand.offset, size) != 0) {
        changed.emplace(&frame.code, operand.number);
      }
    }
  }

  Places places_;
  std::unordered_map<const Frame*, std::vector<std::byte>> registers_;
  std::map<Byte, std::byte> memory_;
};

// Spreads what has changed through the instructions that have run.
class Drift {
 public:
  Drift(const Block& block, const Watcher& watcher, const Snapshot& earlier)
      : registers_(earlier.changed_registers(block)) {
    for (const auto& [id, touched] : watcher.ran) {
      for (const Byte& byte : touched.written) {
        if (earlier.has_changed(byte)) bytes.insert(byte);
      }
    }
    const Program& program = block.grid.machine.program;
    for (std::size_t size = SIZE_MAX; !steers && std::exchange(size, count()) != count();) {
      for (const auto& [id, touched] : watcher.ran)
        spread(program.code_of(id), program.instruction(id), touched);
    }
  }

  bool steers =
      false;  // it reaches a branch or an address, or the loop does what cannot be followed
  std::set<Byte> bytes;

 private:
  [[nodiscard]] std::size_t count() const { return registers_.size() + bytes.size(); }

  void spread(const Code& code, const Instruction& instruction, const Watcher::Touched& touched) {
    const auto drifts = [&](const Operand& operand) {
      return operand.is_register() && registers_.contains({&code, operand.number});
    };
    const MemoryEffect& memory = instruction.memory;
    const bool has_drifting_input = std::ranges::any_of(instruction.in, drifts);
    const bool is_plain = memory.route == MemoryEffect::Route::plain;
    const bool is_branch =
        instruction.flow == Flow::call || instruction.flow == Flow::indexed_branch;
    steers |=
        memory.route == MemoryEffect::Route::builtin ||
        (instruction.guarded && drifts(instruction.guard)) ||
        (is_plain ? drifts(instruction.in[0])
                  : has_drifting_input && (is_branch || memory.route != MemoryEffect::Route::none));

    const bool reads_drift =
        std::ranges::any_of(touched.read, [&](const Byte& byte) { return bytes.contains(byte); });
    if (!has_drifting_input && !reads_drift && instruction.dependence != Dependence::time) return;
    for (const Operand& out : instruction.out) registers_.emplace(&code, out.number);
    bytes.insert(touched.written.begin(), touched.written.end());
  }

  std::set<AnyRegister> registers_;
};

EndlessLoop loop_from(const Watcher& watcher, const Drift& drift) {
  EndlessLoop loop;
  for (const auto& [id, touched] : watcher.ran) {
    for (const std::set<Byte>* bytes : {&touched.read, &touched.written}) {
      for (const Byte& byte : *bytes) {
        Allocation* allocation = as_allocation(*byte.first);
        if (allocation == nullptr) continue;
        const Cell cell{allocation->shared_from_this(), byte.second};
        if (drift.bytes.contains(byte)) {
          loop.drifting.insert(cell);
        } else if (bytes == &touched.read) {
          loop.awaited[cell] = cell.value();
        }
      }
    }
  }
  return loop;
}

std::optional<EndlessLoop> find_loop_of(Block& block, Rounds& rounds, unsigned passes) {
  Watcher watcher(block);
  const auto run_pass = [&] {
    rounds.take_turn_in_order(block, one_pass);
    return block.state != Block::State::ended && !watcher.is_overwhelmed();
  };
  // The snapshot moves on at each power of two, so that a cycle of any length is met.
  for (unsigned length = 2; length <= passes; length *= 2) {
    if (!run_pass()) return {};
    const Snapshot snapshot(block, watcher.bytes);
    watcher.ran.clear();
    for (unsigned pass = 0; pass < length; ++pass) {
      if (!run_pass()) return {};
      if (!snapshot.is_back_in_place(block)) continue;
      const Drift drift(block, watcher, snapshot);
      if (!drift.steers) return loop_from(watcher, drift);
    }
  }
  return {};
}

}  // namespace

bool EndlessLoop::still_holds() const {
  return std::ranges::all_of(awaited, [](const auto& entry) {
    return !entry.first.allocation->freed && entry.first.value() == entry.second;
  });
}

bool EndlessLoop::may_end_because_of(const EndlessLoop& other) const {
  return std::ranges::any_of(other.drifting,
                             [&](const Cell& cell) { return awaited.contains(cell); });
}

std::optional<EndlessLoop> find_endless_loop(Grid& grid, Rounds& rounds, unsigned passes) {
  EndlessLoop all;
  for (const auto& block : grid.resident) {
    std::optional<EndlessLoop> own = find_loop_of(*block, rounds, passes);
    if (!own) return {};
    all.awaited.merge(own->awaited);
    all.drifting.merge(own->drifting);
  }
  // One block may have changed, or may yet change, what another waits for.
  return all.still_holds() && !all.may_end_because_of(all) ? std::optional(all) : std::nullopt;
}

}  // namespace emulator
