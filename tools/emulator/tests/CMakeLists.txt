# emulator_test_program(<name> <source>... [OPTIONS <nvcc option>...]) builds a program with nvcc-emu,
# as <name> in the current build folder. Its target is emulator-<name>.
function(emulator_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" OPTIONS)
  set(program "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  set(objects)
  foreach(source IN LISTS given_UNPARSED_ARGUMENTS)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(stem "${source}" NAME_WLE)
    set(object "${program}-${stem}.o")
    add_custom_command(OUTPUT "${object}"
      COMMAND "${CMAKE_COMMAND}" -E env --unset=LAB_CARD "${EMULATOR_NVCC}" -std=c++20 ${given_OPTIONS} -MMD -MF "${object}.d"
        -c "${source}" -o "${object}"
      DEPENDS "${source}" ${compiler_modules} DEPFILE "${object}.d" VERBATIM)
    list(APPEND objects "${object}")
  endforeach()
  add_custom_command(OUTPUT "${program}"
    COMMAND "${EMULATOR_NVCC}" ${given_OPTIONS} ${objects} -o "${program}" DEPENDS ${objects} VERBATIM)
  add_custom_target(emulator-${name} ALL DEPENDS "${program}")
  add_dependencies(emulator-${name} cudaemu)
endfunction()

# emulator_python_test(<name> <file>) runs a file with pytest. $NVCC_EMU is the compiler, and
# $TEST_PROGRAMS is the current build folder.
function(emulator_python_test name file)
  add_test(NAME "emulator: ${name}"
    COMMAND Python3::Interpreter -B -m pytest -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
  set(environment "NVCC_EMU=set:${EMULATOR_NVCC}" "TEST_PROGRAMS=set:${CMAKE_CURRENT_BINARY_DIR}"
    "EMULATOR_BUILD=set:${PROJECT_BINARY_DIR}" "CMAKE=set:${CMAKE_COMMAND}"
    LAB_CARD=unset: LAB_CHECK=unset: LAB_WARNINGS=unset: "PYTHONPATH=path_list_append:${LAB_PYTEST_DIR}")
  set_tests_properties("emulator: ${name}" PROPERTIES
    TIMEOUT 900 ENVIRONMENT_MODIFICATION "${environment}")
endfunction()

lab_find_test_libraries()

emulator_python_test("includes point one way" test_layers.py)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
foreach(folder IN LISTS folders)
  add_subdirectory("${folder}")
endforeach()
