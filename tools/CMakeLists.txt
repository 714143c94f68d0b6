# A handout lacks the tests of ./lab, since they hold answers.
if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/cudalab/tests")
  return()
endif()
set(tests cudalab/tests)
if(LAB_BACKEND STREQUAL cpu)
  lab_python_tests(checker FILES ${tests}/test_checker.py ${tests}/test_course.py
                   ENVIRONMENT "LAB_BUILD_ROOT=${CMAKE_BINARY_DIR}")
  lab_python_tests(debug FILES ${tests}/test_debug.py ENVIRONMENT LAB_BACKEND=cpu)
  lab_python_tests(advice FILES ${tests}/test_advice.py
                   ENVIRONMENT "LAB_BUILD_ROOT=${CMAKE_BINARY_DIR}")
  lab_python_tests(grading FILES ${tests}/test_grade.py ${tests}/test_sandbox.py
                   ENVIRONMENT "LAB_BUILD_ROOT=${CMAKE_BINARY_DIR}")
endif()
lab_python_tests(write-ups FILES results/test_blocks.py)
lab_python_tests(submissions FILES ${tests}/test_submissions.py)
lab_python_tests(handout FILES ${tests}/test_handout.py)
lab_python_tests(watch FILES ${tests}/test_watch.py)
lab_python_tests(programs FILES ${tests}/test_programs.py)
lab_python_tests(benchmark FILES ${tests}/test_bench.py)
lab_python_tests(lab FILES ${tests}/test_lab.py)
lab_python_tests(messages FILES ${tests}/test_messages.py)
