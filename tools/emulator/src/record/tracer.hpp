#pragma once

#include <string>

#include "engine/machine.hpp"

namespace emulator::record {

// As in LAB_TRACE="kernel=add,block=2,thread=5". Blocks and threads count with x changing fastest.
struct Selection {
  std::string kernel;
  std::uint64_t launch = 1;
  std::uint64_t block = 0;
  std::uint64_t warp = 0;
  Mask lanes = all_lanes;
  std::uint64_t limit = 1000;  // lines of output
};

// Prints what one warp or thread does: each source line, its active lanes, and its loads and
// stores.
class Tracer : public Observer {
 public:
  Tracer(Machine& machine, const std::string& selection);

  void on_repeat_offered(const Operation& /*operation*/, const Operation& /*earlier*/,
                         bool& is_refused) override {
    is_refused |= launches_ < selection_.launch;
  }
  void on_grid_start(Grid& grid) override;
  void on_grid_end(Grid& grid) override;
  void on_block_start(Block& block) override;
  void on_block_end(Block& block) override;
  void on_instruction(Warp& warp, const Instruction& instruction, Mask reached,
                      Mask lanes) override;
  void on_access(const Access& access) override;
  void on_program_end(std::optional<int> status) override;

 private:
  void print(const std::string& text);

  Machine& machine_;
  Selection selection_;
  std::uint64_t launches_ = 0;
  const Grid* grid_ = nullptr;
  std::atomic<Warp*> warp_ = nullptr;
  SourceLine line_;
  Mask lanes_ = 0;
  std::uint64_t printed_ = 0;
};

}  // namespace emulator::record
