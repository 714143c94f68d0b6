# The headers in common/, for anything that includes "common/...".
add_library(lab_common INTERFACE)
target_include_directories(lab_common INTERFACE "${LAB_ROOT}")
target_link_libraries(lab_common INTERFACE lab_cuda)

# The harness is in three layers, so that a command builds only what it needs: an exercise's check
# uses the first, showing a trap the second, and a lesson's bench/ program all three.
add_library(lab_machine STATIC machine.cpp text.cpp timing.cpp)
target_link_libraries(lab_machine PUBLIC lab_common lab_fmt OpenMP::OpenMP_CXX)
add_library(lab_reports STATIC json.cpp printable.cpp process.cpp table.cpp traps.cpp)
target_link_libraries(lab_reports PUBLIC lab_machine PRIVATE lab_json)
add_library(lab_harness STATIC counts.cpp lesson.cpp options.cpp output_file.cpp run_lesson.cpp)
target_link_libraries(lab_harness PUBLIC lab_reports PRIVATE lab_cli11 lab_json)

add_compile_definitions(LAB_EMULATED=$<STREQUAL:${LAB_BACKEND},cpu>)
# These read a few words and print a few lines: optimizing them only slows the first build.
set_source_files_properties(counts.cpp json.cpp lesson.cpp machine.cpp options.cpp printable.cpp run_lesson.cpp
                            table.cpp text.cpp traps.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(lab_show_trap show_trap.cpp)
target_link_libraries(lab_show_trap PRIVATE lab_reports)
target_compile_options(lab_show_trap PRIVATE -O0)

add_library(lab_statistics STATIC statistics.cpp)
target_link_libraries(lab_statistics PUBLIC lab_harness)

add_library(lab_exercise_main OBJECT exercise_main.cpp)
target_link_libraries(lab_exercise_main PUBLIC lab_machine)
target_compile_options(lab_exercise_main PRIVATE -O0)
# What every answer is linked with, besides its own check.
add_custom_target(lab_exercise_parts)
add_dependencies(lab_exercise_parts lab_exercise_main lab_machine)
if(LAB_BACKEND STREQUAL cpu)
  add_dependencies(lab_exercise_parts cudaemu)
endif()

add_library(lab_test_main STATIC testing/test_main.cpp)
target_link_libraries(lab_test_main PUBLIC lab_harness lab_doctest)
target_compile_options(lab_test_main PRIVATE -O0)

lab_unit_tests(harness SOURCES
  tests/common_test.cu tests/harness_test.cpp tests/output_file_test.cpp tests/traps_test.cpp)
lab_python_tests(harness FILES tests/test_ctest_plugin.py)
