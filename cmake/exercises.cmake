include(CheckLinkerFlag)

# An exercise NAME is exercises/NAME.cu, with checks/NAME.cpp beside it. One program is the check
# linked with one answer. A copy of the course for students has no solutions/ and no tests/.
function(lab_exercises)
  lab_glob(checks exercises/checks/*.cpp)
  foreach(check IN LISTS checks)
    cmake_path(GET check STEM LAST_ONLY name)
    set(exercise ${PROJECT_NAME}-${name})
    add_library(${exercise}.check OBJECT ${check})
    target_link_libraries(${exercise}.check PUBLIC lab_exercise_main lab_machine)
    target_compile_options(${exercise}.check PRIVATE -O1)  # which compiles faster, and will do
    lab_write_answer_commands(${exercise})

    # For a debugger or compute-sanitizer. It is built only when asked for by name, so whatever
    # state it is in breaks nothing else. Until it is solved, its parameters are unused.
    lab_answer(${exercise} ${exercise} exercises/${name}.cu EXCLUDE_FROM_ALL)
    target_compile_options(${exercise} PRIVATE -Xcompiler=-Wno-unused-parameter -diag-suppress=177)
    lab_glob(solution exercises/solutions/${name}.cu)
    if(solution AND LAB_BACKEND STREQUAL gpu)
      lab_answer(${exercise}-solution ${exercise} ${solution})
      lab_test("${PROJECT_NAME}: solution ${name}" ${exercise}-solution --seed 1)
    endif()
  endforeach()
  if(LAB_BACKEND STREQUAL cpu)
    lab_test_answers()
  endif()
endfunction()

function(lab_answer target exercise source)
  add_executable(${target} ${ARGN} ${source})
  target_link_libraries(${target} PRIVATE ${exercise}.check lab_exercise_main lab_curand)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/exercises")
endfunction()

# ./lab check and ./lab grade build answers themselves, by these two commands.
function(lab_write_answer_commands exercise)
  lab_nvcc_command(compile curand)
  set(parts $<TARGET_OBJECTS:${exercise}.check> $<TARGET_OBJECTS:lab_exercise_main>
            $<TARGET_FILE:lab_machine> ${OpenMP_CXX_LIBRARIES})
  if(LAB_BACKEND STREQUAL gpu)
    set(link ${compile} ${parts} ${curand})
  else()
    set(link "${CMAKE_CXX_COMPILER}" ${parts} $<TARGET_FILE:cudaemu>)
    check_linker_flag(CXX -fuse-ld=gold LAB_HAS_GOLD)
    if(LAB_HAS_GOLD)  # which takes half the time
      list(APPEND link -fuse-ld=gold)
    endif()
  endif()
  list(APPEND compile --extended-lambda -Werror=cross-execution-space-call
       "-I${LAB_ROOT}" "-I${CMAKE_CURRENT_SOURCE_DIR}/exercises")
  foreach(step compile link)
    lab_write_words("${CMAKE_BINARY_DIR}/exercises/${exercise}.${step}" ${${step}})
  endforeach()
endfunction()

# Tests the checks themselves, with the solutions and the answers in exercises/tests/. nvcc takes
# seconds over any file, however short, so all of a lesson's answers are compiled as one.
function(lab_test_answers)
  lab_glob(solutions exercises/solutions/*.cu)
  lab_glob(cases exercises/tests/*.md)
  if(NOT solutions)
    return()
  endif()
  set(tools "${LAB_ROOT}/tools/cudalab")
  set(unit "${CMAKE_CURRENT_BINARY_DIR}/answers/all.cu")
  add_custom_command(OUTPUT "${unit}" VERBATIM WORKING_DIRECTORY "${LAB_ROOT}/tools"
    DEPENDS ${solutions} ${cases} "${tools}/cases.py" "${tools}/exercises/sample_answers.py"
    COMMAND "${Python3_EXECUTABLE}" -B -m cudalab.exercises.sample_answers "${CMAKE_CURRENT_SOURCE_DIR}" "${unit}")
  add_library(${PROJECT_NAME}-answers OBJECT "${unit}")
  target_include_directories(${PROJECT_NAME}-answers PRIVATE exercises)
  target_link_libraries(${PROJECT_NAME}-answers PRIVATE lab_common)
  target_compile_options(${PROJECT_NAME}-answers PRIVATE -w -Xcompiler=-O1)
  list(JOIN solutions " " listed)  # so that the tests are found anew when one is added
  lab_python_tests(${PROJECT_NAME} FILES "${tools}/tests/test_answers.py"
    ENVIRONMENT "LAB_ANSWERS=$<TARGET_OBJECTS:${PROJECT_NAME}-answers>" "LAB_BUILD_ROOT=${CMAKE_BINARY_DIR}"
                "LAB_SOLUTIONS=${listed}")
endfunction()
