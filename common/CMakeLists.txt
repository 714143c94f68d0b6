# The headers here, for anything that includes "common/...".
add_library(lab_common INTERFACE)
target_include_directories(lab_common INTERFACE "${LAB_ROOT}")
target_link_libraries(lab_common INTERFACE lab_cuda)

add_library(lab_runner STATIC
  runner/c_face.cpp runner/json.cpp runner/lesson.cpp runner/machine.cpp runner/options.cpp
  runner/output_file.cpp runner/process.cpp runner/table.cpp runner/text.cpp runner/timing.cpp
  runner/trap_show.cpp)
target_link_libraries(lab_runner PUBLIC lab_common OpenMP::OpenMP_CXX PRIVATE lab_cli11 lab_json)
target_compile_definitions(lab_runner PRIVATE LAB_EMULATED=$<STREQUAL:${LAB_BACKEND},cpu>)
# These two read a few words and print a few lines: optimizing them only slows the first build.
set_source_files_properties(runner/json.cpp runner/options.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_library(lab_exercise_main STATIC runner/exercise_main.cpp)
target_link_libraries(lab_exercise_main PUBLIC lab_runner)

add_library(lab_test_main STATIC testing/test_main.cpp)
target_link_libraries(lab_test_main PUBLIC lab_runner lab_doctest)
target_compile_options(lab_test_main PRIVATE -O0)

lab_unit_tests(common SOURCES tests/runner_test.cpp)
