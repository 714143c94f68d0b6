# A case changes a source, and says what the verdict on it must be: see docs/extending.md. Like a
# learner's answers, the changed sources are compiled outside CMake, by commands that it writes down.

# Sets `result` to the words that start this backend's nvcc for the current lesson, and `libraries`
# to those that link with cuRAND.
function(lab_nvcc_command result libraries)
  set(nvcc "${CMAKE_CUDA_COMPILER}")
  set(curand -lcurand)
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND nvcc -ccbin "${CMAKE_CUDA_HOST_COMPILER}")
  endif()
  if(CMAKE_CUDA_SEPARABLE_COMPILATION)
    list(APPEND nvcc -rdc=true)
  endif()
  if(LAB_BACKEND STREQUAL gpu)
    list(APPEND nvcc -arch=native)
    cmake_path(GET CUDA_curand_LIBRARY PARENT_PATH toolkit_libraries)
    list(APPEND curand -Xlinker "-rpath=${toolkit_libraries}")
  else()
    list(PREPEND nvcc "${Python3_EXECUTABLE}" "${LAB_NVCC_EMU}")
  endif()
  set(${result} ${nvcc} -std=c++20 -O2 -lineinfo PARENT_SCOPE)
  set(${libraries} ${curand} PARENT_SCOPE)
endfunction()

# lab_write_words(file words...): a word to a line.
function(lab_write_words file)
  list(JOIN ARGN "\n" words)
  file(GENERATE OUTPUT "${file}" CONTENT "${words}\n")
endfunction()

# Tests the cases in the lesson's tests/cases.md.
function(lab_cases)
  lab_glob(cases tests/cases.md)
  if(NOT cases)
    return()
  endif()
  set(parts ${PROJECT_NAME}-parts)
  lab_nvcc_command(nvcc curand)
  lab_write_words(cases.compile ${nvcc} -w ${curand}
                  "-I$<JOIN:$<TARGET_PROPERTY:${parts},INCLUDE_DIRECTORIES>,\n-I>")
  # The bench/ program, but for the file that includes the steps.
  lab_write_words(cases.bench "$<JOIN:$<TARGET_OBJECTS:${PROJECT_NAME}>,\n>"
                  "$<JOIN:$<FILTER:$<TARGET_OBJECTS:${parts}>,EXCLUDE,/steps\\.cu>,\n>"
                  $<TARGET_FILE:lab_harness> $<TARGET_FILE:lab_reports> $<TARGET_FILE:lab_machine>
                  ${OpenMP_CXX_LIBRARIES})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${cases})
  file(SHA1 "${CMAKE_CURRENT_SOURCE_DIR}/${cases}" hash)  # so that the tests are found anew
  lab_python_tests(${PROJECT_NAME} PROGRAM $<TARGET_FILE:${PROJECT_NAME}>
                   FILES "${LAB_ROOT}/tools/harness/testing/test_cases.py"
                   ENVIRONMENT "LAB_SANITIZER=${LAB_COMPUTE_SANITIZER}" LAB_CASES=${hash})
endfunction()
