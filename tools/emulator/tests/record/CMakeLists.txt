emulator_test_program(kernels-debug kernels.cu OPTIONS -G)
emulator_test_program(kernels-plain kernels.cu)
emulator_python_test("the trace and the debugger's record" test_record.py)
emulator_python_test("variables have their true values" test_random_variables.py)
