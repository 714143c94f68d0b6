#pragma once

namespace emulator {

// Gives the block that is about to run fresh, poisoned shared memory.
void reset_shared_memory();

}  // namespace emulator
