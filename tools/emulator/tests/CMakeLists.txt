# These run on both backends, so that the hardware is the judge of what the emulator should do.
lab_unit_tests(emulator SOURCES blocks.cu launches.cu libraries.cu memory.cu warps.cu
               LIBRARIES CUDA::curand)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
lab_unit_tests(emulator-children SOURCES children.cu)

if(LAB_BACKEND STREQUAL cpu)
  add_executable(emulator-faults)
  lab_cuda_sources(emulator-faults faults.cu)
  target_link_libraries(emulator-faults PRIVATE lab_cuda)
  lab_python_tests(emulator PROGRAM $<TARGET_FILE:emulator-faults> FILES test_faults.py)

  add_executable(emulator-unsupported EXCLUDE_FROM_ALL)
  lab_cuda_sources(emulator-unsupported unsupported.cu)
  target_link_libraries(emulator-unsupported PRIVATE lab_cuda)
  set(test "emulator: an unsupported call fails to build")
  lab_test(${test} "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}" --target emulator-unsupported)
  set_tests_properties(${test} PROPERTIES RESOURCE_LOCK build
                       PASS_REGULAR_EXPRESSION "undefined reference to .cudaGraphCreate")
endif()
lab_python_tests(emulator FILES test_rewrite.py)
