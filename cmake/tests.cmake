# The kinds of CTest check. Each test case is a test of its own, so that a skip shows as a skip.
# On the emulator all of them run in checking mode.

include("${LAB_ROOT}/cmake/test_rules.cmake")

set(LAB_SANITIZE sh "${LAB_ROOT}/tools/harness/testing/sanitize.sh" "${LAB_COMPUTE_SANITIZER}")

# lab_test(name command...)
function(lab_test name)
  add_test(NAME "${name}" COMMAND ${ARGN})
  lab_test_rules("${name}")
endfunction()

# Has CTest run `code` when it reads this folder's tests, after any code that was added earlier.
function(lab_at_test_time code)
  string(SHA1 hash "${code}")
  set(script "${CMAKE_CURRENT_BINARY_DIR}/discovery/${hash}.cmake")
  file(GENERATE OUTPUT "${script}" CONTENT "cmake_policy(VERSION 3.25)
set(LAB_BACKEND ${LAB_BACKEND})
include([[${LAB_ROOT}/cmake/test_rules.cmake]])
${code}\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
endfunction()

# lab_unit_tests(group SOURCES files... [LIBRARIES targets...]): the cases that doctest finds.
function(lab_unit_tests group)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${group}-tests)
  target_sources(${group}-tests PRIVATE ${arg_SOURCES})
  target_link_libraries(${group}-tests PRIVATE ${arg_LIBRARIES} lab_test_main)
  doctest_discover_tests(${group}-tests TEST_PREFIX "${group}: " TEST_LIST ${group}_cases ADD_LABELS 0)
  lab_at_test_time("foreach(name IN LISTS ${group}_cases)
  lab_test_rules(\"\${name}\")
  set_tests_properties(\"\${name}\" PROPERTIES FAIL_REGULAR_EXPRESSION [[assertions: +0 ]])
endforeach()
list(APPEND lab_discovered \${${group}_cases})")
endfunction()

# lab_python_tests(group FILES files... [PROGRAM path] [ENVIRONMENT NAME=value...]): the tests that
# pytest finds in the files.
function(lab_python_tests group)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" PROGRAM "FILES;ENVIRONMENT")
  set(files)
  foreach(file IN LISTS arg_FILES)
    cmake_path(ABSOLUTE_PATH file)
    list(APPEND files "${file}")
  endforeach()
  string(JOIN ":" python_path "${LAB_ROOT}/tools/harness/testing" "${LAB_ROOT}/tools" ${LAB_PYTEST_DIR})
  set(environment "LAB_PROGRAM=${arg_PROGRAM}" "PYTHONPATH=${python_path}"
                  "LAB_SOURCE_DIR=${CMAKE_CURRENT_SOURCE_DIR}"
                  "LAB_BUILD_DIR=${CMAKE_CURRENT_BINARY_DIR}" "LAB_CMAKE=${CMAKE_COMMAND}"
                  "LAB_NVCC=${CUDAToolkit_NVCC_EXECUTABLE}" PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
                  ${arg_ENVIRONMENT})
  set(pytest "${Python3_EXECUTABLE}" -B -m pytest -q -p ctest_plugin -p no:cacheprovider
             "--rootdir=${LAB_ROOT}")
  lab_at_test_time("set(group [[${group}]])
set(files [[${files}]])
set(environment [[${environment}]])
set(pytest [[${pytest}]])
set(list_prefix [[${CMAKE_CURRENT_BINARY_DIR}/discovery/${group}]])
include([[${LAB_ROOT}/cmake/pytest_discovery.cmake]])")
endfunction()

# Runs the lesson's tests whose names match the pattern with the emulator's checking off.
function(lab_unchecked pattern)
  get_directory_property(declared TESTS)
  lab_uncheck_matching("${pattern}" ${declared})
  lab_at_test_time("set(names \${lab_discovered})
list(FILTER names INCLUDE REGEX [[^${PROJECT_NAME}]])
lab_uncheck_matching([==[${pattern}]==] \${names})")
endfunction()

# lab_baselines(names...): the lesson's bench/ program was built with these. It needs no GPU.
function(lab_baselines)
  lab_test("${PROJECT_NAME}: has its baselines" "${Python3_EXECUTABLE}"
           "${LAB_ROOT}/tools/harness/testing/has_baselines.py" $<TARGET_FILE:${PROJECT_NAME}> ${ARGN})
endfunction()

# lab_sanitize(tools... [PROGRAM target] ARGS arguments...): the lesson's program, or the one named,
# is clean under compute-sanitizer.
function(lab_sanitize)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" PROGRAM ARGS)
  if(NOT arg_PROGRAM)
    set(arg_PROGRAM ${PROJECT_NAME})
    list(APPEND arg_ARGS --repeats 0)
  endif()
  foreach(tool IN LISTS arg_UNPARSED_ARGUMENTS)
    lab_test("${PROJECT_NAME}: ${tool} is clean" ${LAB_SANITIZE} ${tool}
             $<TARGET_FILE:${arg_PROGRAM}> ${arg_ARGS})
  endforeach()
endfunction()
