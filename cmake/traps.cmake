# A trap is a whole program, traps/NAME.cu or traps/NAME.sh, which traps/README.md explains. The
# lesson's bench/ program runs it from libexec/cuda-lab/<lesson>/, built or installed.

# lab_trap_programs(libraries...): declares the current lesson's traps.
function(lab_trap_programs)
  set(folder libexec/cuda-lab/${PROJECT_NAME})
  add_custom_target(${PROJECT_NAME}-traps ALL)
  lab_glob(sources traps/*.cu traps/*.sh)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    string(REPLACE _ - name ${name})
    if(source MATCHES "\\.cu$")
      lab_whole_program(${PROJECT_NAME}-trap-${name} ${source} ${folder}/${name} ${ARGN})
      install(TARGETS ${PROJECT_NAME}-trap-${name} DESTINATION ${folder})
    else()
      lab_trap_script(${name} ${source} ${folder})
    endif()
    add_dependencies(${PROJECT_NAME}-traps ${PROJECT_NAME}-trap-${name})
  endforeach()
  set_directory_properties(PROPERTIES LAB_TRAP_LIBRARIES "${ARGN}")

  # The explanations are compiled in, so that --list needs no other file.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS traps/README.md)
  file(READ traps/README.md notes)
  file(CONFIGURE OUTPUT trap_notes.cpp @ONLY CONTENT
       "namespace lab {\nextern const char* const trap_notes = R\"notes(@notes@)notes\";\n}\n")
  target_sources(${PROJECT_NAME}-parts PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/trap_notes.cpp")
endfunction()

# A trap about building is a script. Its program runs a copy of it, with this build's toolkit.
function(lab_trap_script name source folder)
  set(built "${CMAKE_BINARY_DIR}/${folder}")
  file(GENERATE OUTPUT "${built}/${name}" CONTENT "#!/bin/sh
export PATH=\"${CUDAToolkit_BIN_DIR}:$PATH\" LIBRARY_PATH=\"${CUDAToolkit_LIBRARY_DIR}\"
exec sh \"$(dirname \"$0\")/${source}\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  install(PROGRAMS "${built}/${name}" DESTINATION ${folder})
  add_custom_target(${PROJECT_NAME}-trap-${name})
  if(NOT TARGET ${PROJECT_NAME}-trap-files)
    add_custom_target(${PROJECT_NAME}-trap-files
      "${CMAKE_COMMAND}" -E copy_directory "${CMAKE_CURRENT_SOURCE_DIR}/traps" "${built}/traps" VERBATIM)
    install(DIRECTORY traps DESTINATION ${folder})
  endif()
  add_dependencies(${PROJECT_NAME}-trap-${name} ${PROJECT_NAME}-trap-files)
endfunction()

# lab_trap(name [SHOWS pattern] [EMULATOR pattern] [GPU pattern] [SANITIZER tool pattern]
#          [FIX old new [old new]...])
# The trap is caught, for the reason that the pattern gives: on both backends (SHOWS), on one, or by
# compute-sanitizer. With no pattern for the emulator, it must say that only a GPU can show it.
# With the replacements of FIX made in its source, it must pass.
function(lab_trap name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SHOWS;EMULATOR;GPU" "SANITIZER;FIX")
  set(test "${PROJECT_NAME}: trap ${name}")
  set(command $<TARGET_FILE:${PROJECT_NAME}> --trap ${name})
  set(shows_on gpu)
  if(arg_SHOWS OR arg_EMULATOR)
    set(shows_on cpu)
  endif()

  if(LAB_BACKEND STREQUAL cpu AND shows_on STREQUAL gpu)
    lab_test("${test} needs a GPU, and says so" ${command})
    set_tests_properties("${test} needs a GPU, and says so" PROPERTIES
                         PASS_REGULAR_EXPRESSION "Only a GPU can show")
  elseif(LAB_BACKEND STREQUAL cpu)
    lab_failure_test("${test}" "${arg_SHOWS}${arg_EMULATOR}" ${command})
  elseif(arg_SHOWS OR arg_GPU)
    lab_failure_test("${test}" "${arg_SHOWS}${arg_GPU}" ${command})
  endif()
  if(arg_SANITIZER)
    list(POP_FRONT arg_SANITIZER tool pattern)
    lab_failure_test("${test} under ${tool}" "${pattern}" ${LAB_SANITIZE} ${tool}
                     $<TARGET_FILE:${PROJECT_NAME}-trap-${name}>)
  endif()
  # One backend is enough for the fix, and saves a compilation.
  if(DEFINED arg_FIX AND LAB_BACKEND STREQUAL shows_on)
    lab_fixed_trap(${name} arg_FIX)
  endif()
endfunction()

# `replacements` is the name of a list, since passing it on would split its items at semicolons.
function(lab_fixed_trap name replacements)
  set(test "${PROJECT_NAME}: trap ${name} passes once it is fixed")
  string(REPLACE - _ file ${name}.cu)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS traps/${file})
  file(READ traps/${file} text)
  list(LENGTH ${replacements} count)
  foreach(after_old RANGE 1 ${count} 2)
    math(EXPR at_old "${after_old} - 1")
    list(GET ${replacements} ${at_old} old)
    list(GET ${replacements} ${after_old} new)
    string(FIND "${text}" "${old}" place)
    if(place EQUAL -1)  # A learner may have edited it, which must not stop the build.
      lab_test("${test}" sh -c "echo 'traps/${file} no longer has the text that FIX replaces' && false")
      return()
    endif()
    string(REPLACE "${old}" "${new}" text "${text}")
  endforeach()
  file(CONFIGURE OUTPUT fixed/${file} CONTENT "@text@" @ONLY)
  set(target ${PROJECT_NAME}-fixed-${name})
  get_directory_property(libraries LAB_TRAP_LIBRARIES)
  lab_whole_program(${target} "${CMAKE_CURRENT_BINARY_DIR}/fixed/${file}" fixed/${target} ${libraries})
  target_include_directories(${target} PRIVATE traps)  # for its relative includes
  target_compile_options(${target} PRIVATE -w)
  lab_test("${test}" ${target})
endfunction()
