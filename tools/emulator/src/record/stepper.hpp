// Turns the events of one block into steps.
#pragma once

#include <functional>
#include <map>

#include "engine/insight.hpp"
#include "record/launch_names.hpp"

namespace emulator::record {

// Of a larger variable, only the start is followed.
constexpr std::uint64_t max_variable_bytes = 1024;

class Stepper {
 public:
  using Listener = std::function<void(const Step&)>;

  // `warps` has a bit for each warp to follow.
  void start(Block& block, std::uint32_t warps, LaunchNames& names, const Insight& insight,
             Listener listener);
  void stop();
  // Ends the step that is under way, if there is one.
  void flush();

  [[nodiscard]] bool follows(const Warp& warp) const { return (warps_ >> warp.index & 1) != 0; }

  void on_instruction(const Warp& warp, const Instruction& instruction, Mask reached);
  void on_access(const Access& access);
  void on_bad_access(const BadAccess& access);
  void on_barrier() { ++step_.barriers_passed; }

 private:
  struct WarpState {
    // The variables that are in registers. Where one moves and keeps its value, it has not changed.
    std::map<std::pair<const CallPath*, const SourceVariable*>, Values> held;
    Lanes<std::uint32_t> last_lines{};
  };

  [[nodiscard]] bool continues_step(const Warp& warp, const Instruction& instruction,
                                    SourceLine line, Mask reached) const;
  void open(const Warp& warp, const Instruction& instruction, Mask lanes);
  std::vector<Mask>& written_lanes(const Frame& frame);  // for each register
  void note_written_lanes(const Frame& frame, const Instruction& instruction, Mask lanes);
  void note_scope(const Instruction& instruction);
  void assign(const Warp& warp, const Instruction& instruction,
              const SourceMap::Assignment& assignment, Mask lanes);
  void on_local_store(const Access& access);
  Touch& add_touch(const Warp& warp, const Instruction& instruction, const Region& region,
                   Touch::Kind kind, unsigned bytes, std::int64_t index);
  [[nodiscard]] Values values_in_memory(const Access& access) const;
  [[nodiscard]] Values values_in_register(const Warp& warp, const Operand& operand, unsigned bytes,
                                          Mask lanes) const;

  Block* block_ = nullptr;
  std::uint32_t warps_ = 0;
  LaunchNames* names_ = nullptr;
  const Insight* insight_ = nullptr;
  Listener listener_;
  std::vector<WarpState> states_;

  Step step_;
  bool is_open_ = false;
  const Frame* frame_ = nullptr;
  const Instruction* first_ = nullptr;  // of the step's instructions
  const Instruction* last_ = nullptr;
  bool has_jumped_back_ = false;
  bool warps_may_have_moved_ = false;  // to or from a barrier, or to their ends

  struct RecentArray {
    std::uint32_t instruction = 0;
    std::uint64_t address = 0;
    const Array* array = nullptr;
  };
  std::array<RecentArray, 64> recent_arrays_;
};

// The position in the source map that an instruction's step is shown at: its own, or that of the
// user's call which led into a library. -1 if there is none.
int users_position(const SourceMap& map, int position);

// An observer that has a stepper for each block that it chooses. `Self` tells its steppers from
// those of another such observer.
template <class Self>
class StepObserver : public Observer {
 public:
  void on_instruction(Warp& warp, const Instruction& instruction, Mask reached,
                      Mask /*lanes*/) override {
    if (Stepper* stepper = following(warp)) stepper->on_instruction(warp, instruction, reached);
  }
  void on_access(const Access& access) override {
    if (Stepper* stepper = following(access.warp)) stepper->on_access(access);
  }
  void on_bad_access(const BadAccess& access) override {
    if (Stepper* stepper = following(access.warp)) stepper->on_bad_access(access);
  }
  void on_barrier(Block& block, unsigned /*barrier*/) override {
    if (Stepper* stepper = block.attachments.find<Attached>()) stepper->on_barrier();
  }
  void on_block_end(Block& block) override {
    if (Stepper* stepper = block.attachments.find<Attached>()) stepper->stop();
  }

 protected:
  static Stepper& stepper_of(const Block& block) { return block.attachments.get<Attached>(); }
  // A block that is between turns may never get another.
  static void flush_steps(const Grid& grid) {
    for (const auto& block : grid.resident) {
      if (Stepper* stepper = block->attachments.find<Attached>()) stepper->flush();
    }
  }

 private:
  friend Self;
  StepObserver() = default;

  struct Attached : Stepper {};

  static Stepper* following(const Warp& warp) {
    Stepper* stepper = warp.block.attachments.find<Attached>();
    return stepper != nullptr && stepper->follows(warp) ? stepper : nullptr;
  }
};

}  // namespace emulator::record
