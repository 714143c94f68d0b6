cmake_minimum_required(VERSION 3.25)
project(cuda-lab VERSION 1.0.0 LANGUAGES C CXX)
include(cmake/lab.cmake)

file(GLOB lesson_files CONFIGURE_DEPENDS "${LAB_ROOT}/[0-9][0-9]-*/CMakeLists.txt")
foreach(lesson_file IN LISTS lesson_files)
  cmake_path(GET lesson_file PARENT_PATH lesson)
  add_subdirectory("${lesson}")
endforeach()
add_subdirectory(tools)

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
string(REGEX REPLACE "([][+.*()^$?|\\\\])" "\\\\\\1" root_pattern "${LAB_ROOT}")
set(CPACK_SOURCE_IGNORE_FILES
  "^${root_pattern}/(build|\\.git|\\.[a-z]+_cache)(/|$)" "^${root_pattern}/julia\\.png$" /__pycache__
  "^${root_pattern}/[0-9][0-9]-[^/]*/(main|traps/trap)$")
include(CPack)
