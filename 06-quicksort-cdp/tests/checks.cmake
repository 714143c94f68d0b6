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
  lab_sanitize(racecheck initcheck PROGRAM ${program})
  # CUDA 13.0's synccheck hangs on `host-levels`. The emulator checks that step's barriers.
  lab_sanitize(synccheck PROGRAM ${program} ARGS --only-tuned)
endblock()
