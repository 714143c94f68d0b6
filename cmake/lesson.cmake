# lab_lesson([LIBRARIES targets...] [BENCH_LIBRARIES targets...] [DEVICE_LAUNCHES]
#            [WITHOUT sources...] [MAY_SKIP steps...])
#
# Declares the lesson in the current folder from the files that it holds:
#   <lesson>-main         main.cu or main.c, in examples/
#   <lesson>-trap-<name>  each program in traps/, and <lesson>-traps for all of them
#   <lesson>-parts        every source under bench/, apart from its main
#   <lesson>              the bench/ program, as bin/<lesson>
# with the checks in tests/ and the exercises in exercises/. All are linked with LIBRARIES. MAY_SKIP
# names the steps that a default run may skip, because they need more than the build can promise.
function(lab_lesson)
  cmake_parse_arguments(PARSE_ARGV 0 arg DEVICE_LAUNCHES ""
                        "LIBRARIES;BENCH_LIBRARIES;WITHOUT;MAY_SKIP")
  set(lesson ${PROJECT_NAME})
  if(arg_DEVICE_LAUNCHES)
    set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
  endif()

  lab_glob(main main.cu main.c)
  lab_whole_program(${lesson}-main ${main} examples/${lesson}-main ${arg_LIBRARIES})
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/scratch")
  lab_test("${lesson}: main" ${lesson}-main)
  set_tests_properties("${lesson}: main" PROPERTIES WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/scratch")

  lab_glob(bench_main bench/main.cu bench/main.cpp bench/main.c)
  file(GLOB_RECURSE parts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
       bench/*.cu bench/*.cpp bench/*.c)
  list(REMOVE_ITEM parts ${bench_main} ${arg_WITHOUT})
  add_library(${lesson}-parts OBJECT)
  target_sources(${lesson}-parts PRIVATE ${parts})
  target_include_directories(${lesson}-parts PUBLIC . bench)
  target_link_libraries(${lesson}-parts PUBLIC lab_harness ${arg_LIBRARIES} ${arg_BENCH_LIBRARIES})

  add_executable(${lesson})
  target_sources(${lesson} PRIVATE ${bench_main})
  target_link_libraries(${lesson} PRIVATE ${lesson}-parts)
  set_target_properties(${lesson} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
  install(TARGETS ${lesson} DESTINATION bin)
  lab_trap_programs(${arg_LIBRARIES})

  lab_glob(unit_tests tests/*.cu tests/*.cpp)
  if(unit_tests)
    lab_unit_tests(${lesson} SOURCES ${unit_tests} LIBRARIES ${lesson}-parts)
  endif()
  lab_glob(program_tests tests/test_*.py)
  list(JOIN arg_MAY_SKIP " " may_skip)
  lab_python_tests(${lesson} PROGRAM $<TARGET_FILE:${lesson}>
                   FILES ${program_tests} "${LAB_ROOT}/tools/harness/testing/test_interface.py"
                   ENVIRONMENT LAB_MAIN=$<TARGET_FILE:${lesson}-main> "LAB_MAY_SKIP=${may_skip}")
  lab_cases()
  lab_exercises()
  include(tests/checks.cmake)
endfunction()

# lab_whole_program(target source path libraries...): a program of one file, built as `path` in the
# build folder. It gets neither the harness nor an include path, as when it is built by hand.
function(lab_whole_program target source path)
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET path FILENAME name)
  add_executable(${target})
  target_sources(${target} PRIVATE "${source}")
  target_link_libraries(${target} PRIVATE lab_cuda ${ARGN})
  set_target_properties(${target} PROPERTIES
                        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/${folder}")
endfunction()

# A new file is picked up by the next build.
function(lab_glob result)
  file(GLOB found CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${ARGN})
  set(${result} ${found} PARENT_SCOPE)
endfunction()
