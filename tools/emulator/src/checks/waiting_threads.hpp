// Reports about threads that wait at barriers and warp operations.
#pragma once

#include "engine/grid.hpp"
#include "report/diagnostic.hpp"

namespace emulator {

// The hardware lets threads at different __syncthreads() release each other. CUDA does not allow
// it.
class BarrierChecker : public Observer {
 public:
  void on_barrier(Block& block, unsigned number) override;
};

// "shuffle", "vote", "match", "reduction" or "__syncwarp".
const char* warp_operation_name(const Instruction& instruction);

constexpr const char* mask_fix =
    "the mask must name exactly the lanes that make the call. Have the whole warp make it, or work "
    "the mask out before the branch, with __ballot_sync";

Diagnostic explain_stuck_block(const Block& block);

// For a grid that cannot go on: the wait at a barrier object that never ends, if there is one.
std::optional<Diagnostic> explain_endless_wait(const Grid& grid);

}  // namespace emulator
