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
