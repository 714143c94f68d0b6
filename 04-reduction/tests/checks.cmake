lab_baselines(cub cpu)

lab_sanitize(memcheck racecheck initcheck synccheck ARGS --n 100003 --data wide)

lab_trap(no-atomic EMULATOR "data race.*no_atomic.cu" GPU "expected 65536, got [0-9]+"
         FIX "*sum += x[i]" "atomicAdd(sum, x[i])")
lab_trap(missing-barrier EMULATOR "data race within a (warp|block).*missing_barrier.cu"
         SANITIZER racecheck "Race reported.*missing_barrier.cu"
         FIX "if (threadIdx.x < half)" "__syncthreads(); if (threadIdx.x < half)")
lab_trap(barrier-in-branch SHOWS "expected 448, got 512" EMULATOR ".*barrier_in_branch.cu:[0-9]+: .*uninitialized"
         FIX "if (i >= n) return" "" "= x[i]" "= i < n ? x[i] : 0")
lab_trap(odd-block-size SHOWS "expected 1000, got 667"
         FIX "half = threads / 2" "half = 512" "(threadIdx.x < half)" "(threadIdx.x < half && threadIdx.x + half < threads)")
lab_trap(missed-partials SHOWS "expected 65536, got 16384"
         FIX "if (i < n) sum" "for (; i < n; i += gridDim.x * threads) sum")

include(tests/spoilt_steps.cmake)
# At 2^20 values, the error bound of `atomic` alone would let this one pass.
spoilt_step(drops-one-in-32 STEP atomic FILE 1_atomic.cuh REPLACE "i < n" "i < n && i % 32 != 31"
            ARGS --n 2^20 SAYS "add up exactly: expected")
spoilt_step(no-atomic STEP atomic FILE 1_atomic.cuh REPLACE "atomicAdd(sum, x[i])" "*sum += x[i]"
            ARGS --n 10000 SAYS "data race.*1_atomic.cuh|add up exactly: expected")
spoilt_step(no-fences STEP exact FILE parts/last_block.cuh REPLACE "__threadfence()" "(void)0"
            ARGS --n 10000 SAYS "data race" EMULATOR_ONLY)

# Checking 2^25 accesses would take gigabytes.
lab_unchecked("exact flushes its bins")
