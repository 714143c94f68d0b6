// The words that reports use for threads and memory.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/grid.hpp"
#include "report/diagnostic.hpp"

namespace emulator {

// "thread 5 of block 2", or "thread (1,2) of block (0,3)". Ranks have x changing fastest.
std::string describe_thread(Dim3 grid, Dim3 block, std::uint64_t block_rank, unsigned thread_rank);
std::string describe_thread(const Warp& warp, unsigned lane);
std::string describe_block(Dim3 grid, std::uint64_t block_rank);
ThreadPosition position_of(const Warp& warp, unsigned lane);

// "lanes 0-15 and 20".
std::string describe_lanes(Mask lanes);

// "the shared array `tile` (128 bytes)", "an allocation of 400 bytes of device memory".
std::string describe_region(const Region& region);

// Where the memory was allocated, and freed if it was. Nothing for a variable.
std::vector<Note> allocation_notes(const Region& region);

// The user's line for an instruction: its own, or else that of a call that led to it, or else that
// of the launch.
SourceLine user_line(const Warp& warp, const Instruction& instruction);
SourceLine user_line(const Grid& grid, const Frame& frame, const Instruction& instruction);

// The first lanes of the grid that could run next. None between blocks.
std::optional<std::pair<const Warp*, Path>> busy_lanes_of(const Grid& grid);

Note launch_note(const Operation& kernel);

// That some of the block's threads had ended when the others passed a barrier, if that is so.
std::optional<Note> early_end_note(const Block& block);

}  // namespace emulator
