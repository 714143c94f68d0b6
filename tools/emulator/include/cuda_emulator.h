/* What a program can ask of the emulator itself. A program that uses this runs nowhere else. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* Starts to count what kernels and copies do, from zero. */
void cudaEmulatorBeginProfile(void);

/* Stops, and returns the counts as the JSON that LAB_PROFILE writes. The text lasts until the next
 * call. */
const char* cudaEmulatorEndProfile(void);

/* The host's time on the virtual clock, for work that a card would time with std::chrono. The
 * clock stands still until the program begins a profile or makes an event that can be timed. */
double cudaEmulatorSeconds(void);

/* Stands for a memset of twice the L2 cache's size in the default stream, with which a benchmark
 * flushes that cache. It takes that long on the virtual clock, and needs no memory. */
void cudaEmulatorFlushCache(void);

#ifdef __cplusplus
}
#endif
