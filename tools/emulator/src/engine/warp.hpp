// A warp: 32 threads that execute an instruction together whenever they are at the same one.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/card.hpp"
#include "engine/instruction.hpp"
#include "engine/region.hpp"

namespace emulator {

// An operand's value in each lane: it is a constant, or one of these registers.
template <class T>
const T* read_operand(const std::byte* registers, const Operand& operand) {
  return reinterpret_cast<const T*>(operand.constant ? operand.constant
                                                     : registers + operand.offset);
}

struct Block;
struct Code;

// The registers and local memory of one call of a function, for all the lanes that make it.
struct Frame {
  Frame(const Code& code, Frame* caller, const Instruction* call);

  // The variable, of this call or one that led to it, that a local address is in or close to.
  Region* local_region(std::uint64_t address);

  template <class T>
  [[nodiscard]] const T* read(const Operand& operand) const {
    return read_operand<T>(registers, operand);
  }

  const Code& code;
  Frame* const caller;            // null in the kernel itself
  const Instruction* const call;  // in the caller
  const unsigned depth;
  const unsigned stack_bytes;  // that a card would need for this call and those that led to it
  Mask inside = 0;             // the lanes that have made the call and not yet returned
  std::uint64_t first_local_address;
  std::byte* registers = nullptr;
  std::vector<Region> locals;  // one for each .local and .param variable of the function
  std::vector<std::unique_ptr<Frame>> callees;  // kept, so that lanes that call later share them
  std::unique_ptr<std::byte[]> storage;         // of the registers and the locals
  Attachments attachments;
};

// Lanes that are at the same instruction of the same call.
struct Path {
  const Instruction* next;
  Frame* frame;
  Mask lanes;
  const Instruction* branch = nullptr;  // the last one with a guard that they took or parted at

  // For lanes that wait: the number of the block's barrier, unless they are at a warp operation.
  [[nodiscard]] std::optional<unsigned> barrier() const {
    if (next->opcode != Opcode::barrier) return std::nullopt;
    return frame->read<std::uint32_t>(next->in[0])[first_lane(lanes)] % barriers_per_block;
  }
  // And if they are, the masks that they gave.
  [[nodiscard]] const Mask* masks() const { return frame->read<Mask>(next->in.back()); }
};

struct Warp {
  Warp(Block& block, unsigned index);

  // The 32 lanes of an operand. T has operand.width bytes.
  template <class T>
  [[nodiscard]] const T* read(const Operand& operand) const {
    return read_operand<T>(registers, operand);
  }
  template <class T>
  [[nodiscard]] T* lanes_of(const Operand& operand) const {
    return reinterpret_cast<T*>(registers + operand.offset);
  }
  template <class T>
  void write(const Operand& operand, const T* values, Mask lanes) const {
    copy_lanes(lanes_of<T>(operand), values, lanes);
  }
  [[nodiscard]] Mask predicate(const Operand& operand) const {
    return *read<Mask>(operand) ^ -static_cast<Mask>(operand.negated);
  }
  void set_predicate(const Operand& operand, Mask values, Mask lanes) const {
    Mask& held = *lanes_of<Mask>(operand);
    held = (held & ~lanes) | (values & lanes);
  }
  // One lane of an operand of either width.
  [[nodiscard]] std::uint64_t value(const Operand& operand, unsigned lane) const {
    return operand.width == 8 ? read<std::uint64_t>(operand)[lane]
                              : read<std::uint32_t>(operand)[lane];
  }
  void set_value(const Operand& operand, unsigned lane, std::uint64_t value) const {
    if (operand.width == 8) {
      lanes_of<std::uint64_t>(operand)[lane] = value;
    } else {
      lanes_of<std::uint32_t>(operand)[lane] = value;
    }
  }

  // Makes `entered` the frame that operands refer to.
  void enter(Frame& entered) {
    frame = &entered;
    registers = entered.registers;
  }

  // Starts the kernel afresh, for the block's next turn.
  void start();

  // Runs until every lane has ended or waits, or the warp should let others run. Returns whether
  // that is because it spins.
  bool run(std::uint32_t slice);

  // Lets the lanes that wait at `waiting[index]` go on, with the instruction after it.
  void resume(std::size_t index, Mask lanes);

  // Notes a read of something that another thread may change, which is how a spin loop shows.
  void note_poll(std::uint64_t address, std::uint64_t value) {
    poll_signature = (poll_signature ^ address ^ std::rotl(value, 32)) * 0x9e3779b97f4a7c15 | 1;
    polled = true;
  }

  std::byte* registers = nullptr;
  Frame* frame = nullptr;
  Block& block;
  const unsigned index;   // in its block
  Mask present = 0;       // the lanes that are threads: a block's last warp may have fewer than 32
  Mask live = 0;          // those that have not ended
  unsigned watchers = 0;  // observers hear of each instruction while this is not 0
  bool needs_order = false;  // it has stopped at an instruction that must run in order
  alignas(64) std::array<Lanes<std::uint32_t>, 3> thread_index{};

  std::vector<Path> ready;
  std::vector<Path> deferred;  // spinning, and so letting the others go first
  std::vector<Path> waiting;   // at a barrier or a warp operation, which `next` points to

  bool polled = false;
  std::uint64_t poll_signature = 0;
  std::uint64_t last_poll_signature = 0;

  std::unique_ptr<Frame> kernel_frame;
  Attachments attachments;

 private:
  Path take_first_ready();
  template <bool tells_of_stretches>
  void follow(Path path);
  bool may_run(const Instruction& instruction);
  void transfer_control(const Instruction& instruction, const Path& taken);
  bool should_pause_loop();
  bool must_wait_for_others(Mask lanes);
  void call(const Instruction& instruction, Mask lanes);
  void leave(Mask lanes);
  void end(const Path& path);

  bool is_parted_by_spin_ = false;  // some lanes have polled while the others went on
  std::int64_t work_left_ = 0;      // of its slice
};

}  // namespace emulator
