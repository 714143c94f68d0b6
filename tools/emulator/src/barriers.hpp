// What the scheduler tells the barriers and warp collectives.
#pragma once

namespace emulator {

void reset_barriers();

// Nobody waits for a thread that has ended.
void thread_ended();

// Called when no thread can run: reports the deadlock, if some are still waiting.
void require_all_ended();

}  // namespace emulator
