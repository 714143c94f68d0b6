emulator_python_test("any number of threads gives one result" test_threads.py)
emulator_test_program(hard_cases ../../measure/hard_cases.cu OPTIONS -O1)
emulator_test_program(repeats repeats.cu)
emulator_python_test("repeats, limits and interruptions" test_machine.py)
