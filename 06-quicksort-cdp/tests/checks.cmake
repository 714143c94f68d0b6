lab_baselines(cub-merge cub-radix std-sort)

lab_sanitize(memcheck ARGS --n 20011)
lab_unchecked("one key fills")

# The other tools refuse a program that has a launch from the device anywhere in it.
block()
  set(CMAKE_CUDA_SEPARABLE_COMPILATION OFF)
  set(program ${PROJECT_NAME}-host-launched)
  add_executable(${program})
  target_sources(${program} PRIVATE tests/sanitized/host_launched.cu)
  target_include_directories(${program} PRIVATE .)
  target_link_libraries(${program} PRIVATE lab_harness)
  set_target_properties(${program} PROPERTIES EXCLUDE_FROM_ALL $<STREQUAL:${LAB_BACKEND},cpu>)
  lab_sanitize(racecheck initcheck synccheck PROGRAM ${program})
endblock()

lab_trap(pool-overflow EMULATOR "20[0-9][0-9] of 3000 children ran"
         FIX "task < tasks" "task < 1" "do_task<<<1, 1," "do_task<<<tasks, 1,")
if(LAB_BACKEND STREQUAL gpu)
  lab_test("${PROJECT_NAME}: trap pool-overflow (emulator only: a full launch pool can stall a GPU)"
           sh -c "exit 77")
endif()
lab_trap(parent-reads-child SHOWS "expected 1000, got 0"
         FIX "__global__ void parent" "__global__ void copy(const int* count, int* result) { *result = *count; }\n__global__ void parent"
             "\n  *result = *count" "\n  copy<<<1, 1, 0, cudaStreamTailLaunch>>>(count, result)")
lab_trap(equal-keys SHOWS "still holds 4073 of the 4096"
         FIX "smaller + 1" "smaller + move_below(keys + smaller, count - smaller, pivot + 1)")
