add_subdirectory(emulator/tests)
lab_python_tests(checker FILES exercises/test_checker.py)
set_tests_properties("checker: from a compile error to a pass" PROPERTIES COST 500)
