lab_sanitize(memcheck racecheck initcheck synccheck ARGS --n 100003
  --step one-per-thread --step strided --step grid-stride --step vectorized --step thrust
  --step pageable --step pinned-overlap)

lab_trap(no-bounds-test EMULATOR "out of bounds: a write .* byte 4000 of 4000 .*no_bounds_test.cu"
         SANITIZER memcheck "Invalid __global__ write .*no_bounds_test.cu")
lab_trap(grid-rounded-down SHOWS "first wrong at index 768 of 1000")
lab_trap(timing-without-sync GPU "the host clock says")
lab_trap(host-pointer EMULATOR "a host pointer.*host_pointer.cu")
lab_trap(leak EMULATOR "64 MiB less is free.*a leak: .*leak.cu" SANITIZER memcheck "Leaked 16,?777,?216 bytes")
lab_trap(double-free SHOWS "cudaFree.back. failed: invalid argument")

lab_wrong_answer(saxpy constant REPLACE "a * x[i] + y[i]" "0" SAYS "first wrong at index")
lab_wrong_answer(saxpy one-block REPLACE "lab::blocks_for(n, 256), 256>>>(a, x, y, n)" "1, 256>>>(a, x, y, n < 256 ? n : 256)"
                 SAYS "index 256 of 1023")
lab_wrong_answer(saxpy racy REPLACE "i += stride" "i += blockDim.x" SAYS "data race.*saxpy_racy.cu" EMULATOR_ONLY)
lab_wrong_answer(smooth no-edge REPLACE "i + 1 < n" "i < n" SAYS "out of bounds.*smooth_no-edge.cu" EMULATOR_ONLY)
