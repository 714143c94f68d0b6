emulator_test_program(api main.cpp graphs.cu kernels.cu launches.cu memory.cu
  OPTIONS -rdc=true -I "${LAB_doctest_HEADERS}")
foreach(part graphs kernels launches memory)
  add_test(NAME "emulator: runtime ${part}"
    COMMAND "${CMAKE_CURRENT_BINARY_DIR}/api" --source-file=*${part}.cu --test-case-exclude=bad*)
  set_tests_properties("emulator: runtime ${part}" PROPERTIES TIMEOUT 60
    ENVIRONMENT_MODIFICATION "LAB_CARD=unset:;LAB_CHECK=unset:;LAB_WARNINGS=unset:"
    FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()
# With checking on, these calls are reported as well as refused.
add_test(NAME "emulator: runtime misuse" COMMAND "${CMAKE_CURRENT_BINARY_DIR}/api" --test-case=bad*)
set_tests_properties("emulator: runtime misuse" PROPERTIES ENVIRONMENT "LAB_CARD=h100;LAB_CHECK=0"
  FAIL_REGULAR_EXPRESSION "test cases: +0 ")

emulator_test_program(reports reports.cu OPTIONS -rdc=true -O1 --default-stream=per-thread)
emulator_python_test("runtime reports" test_reports.py)
emulator_python_test(nvcc-emu test_nvcc_emu.py)
