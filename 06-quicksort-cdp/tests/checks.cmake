lab_sanitize(memcheck ARGS --n 20011)
# The other tools do not follow launches from the device.
lab_sanitize(racecheck initcheck synccheck ARGS --n 100003 --step iterative --step multi-pivot)

lab_trap(pool-overflow SHOWS "20[0-9][0-9] of 3000 children ran")
lab_trap(parent-reads-child SHOWS "expected 1000, got 0")
lab_trap(equal-keys SHOWS "still holds 4073 of the 4096")

lab_wrong_answer(segments constant REPLACE "labels[begin + i] = segment" "labels[begin + i] = 0" SAYS "first wrong at index")
lab_wrong_answer(segments no-fallback REPLACE "cudaGetLastError() == cudaSuccess" "true" SAYS "first wrong at index" EMULATOR_ONLY)
lab_wrong_answer(select one-block REPLACE "lab::ceil_div(n, 256)" "1" SAYS "expected")
lab_wrong_answer(select racy REPLACE "atomicAdd(&counts[0], 1)" "counts[0]++" SAYS "data race" EMULATOR_ONLY)
