if(has_cublas)
  lab_baselines(cublas cublas-half)
endif()
lab_sanitize(memcheck racecheck initcheck synccheck ARGS --m 150 --n 133 --k 301
  --step per-element --step shared-tiles --step register-tiles --step double-buffered --step wmma --step mma)

lab_trap(second-barrier EMULATOR "second_barrier.cu:[0-9]+: error: data race"
         SANITIZER racecheck "Race reported.*second_barrier.cu"
         FIX "b_tile[i][x]" "b_tile[i][x]; __syncthreads()")
lab_trap(early-return SHOWS "first wrong at index" EMULATOR ".*early_return.cu:[0-9]+: .*uninitialized"
         FIX "if (row >= n || column >= n) return" ""
             "c[row * n + column]" "if (row < n && column < n) c[row * n + column]")
lab_trap(missing-wait EMULATOR "missing_wait.cu:[0-9]+: (error|note)|first wrong at index" GPU "first wrong at index"
         FIX "__pipeline_commit()" "__pipeline_commit(); __pipeline_wait_prior(0)")
